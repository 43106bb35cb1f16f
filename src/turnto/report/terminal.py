"""A check's result as text for the terminal."""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from turnto.control_codes import harmless
from turnto.findings.finding import Finding, Premise, Replay, Severity, Suggestion
from turnto.findings.phrasing import answer_line, called, counted
from turnto.links.reach import onward_in, reached_from
from turnto.report.certainty import Entry, entries, holding_as_read, in_brief, to_prove_title
from turnto.report.result import Report

_COLOURS: dict[Severity, str] = {"error": "red", "warning": "yellow", "note": "cyan"}
_LONGEST_ROUTE = 14
_MOST_ANSWERS = 3
_MOST_NOTES = 10  # Of one code.
_MOST_PREMISES = 3  # Of one finding.
_MOST_TO_PROVE = 12


def _pasteable(line: str) -> str:
    """TOML with an escape for each letter that the output's code page lacks, and would turn into a "?"."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def escape(code: int) -> str:
        return f"\\u{code:04X}" if code < 0x10000 else f"\\U{code:08X}"

    return "".join(letter if letter.encode(encoding, "ignore") else escape(ord(letter)) for letter in line)


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    return [
        line
        for paragraph in text.split("\n")
        for line in textwrap.wrap(
            harmless(paragraph),
            width,
            initial_indent=indent,
            subsequent_indent=indent * 2,
            break_long_words=False,
            break_on_hyphens=False,
        )
    ]


def premise_list(title: str, listing: Sequence[Entry], width: int, most: int, indent: str = "") -> list[str]:
    lines = wrapped(title, width, indent) if listing else []
    shown = listing if len(listing) <= most + 1 else listing[:most]
    for _, where, words, taken in shown:
        first, *rest = wrapped(
            f"{where and f'{where}: '}{words} {taken and f'({taken})'}", width - len(indent) - 4
        )
        lines += [f"{indent}  - {first}", *(f"{indent}    {each}" for each in rest)]
    if rest_count := len(listing) - len(shown):
        lines.append(f"{indent}  and {rest_count:,} more, which --json lists")
    return lines


def to_prove_list(premises: Sequence[Premise], width: int) -> list[str]:
    return premise_list(to_prove_title(premises), entries(premises, taken=False), width, _MOST_TO_PROVE)


def grounds(rests_on: Sequence[Premise], to_prove: Sequence[Premise], width: int) -> list[str]:
    """What an answer as read rests on, and what to settle first."""
    title = f"It rests on {in_brief(rests_on)}"
    if to_prove:
        return wrapped(f"{title}.", width) + to_prove_list(to_prove, width)
    return premise_list(f"{title}:", entries(rests_on), width, _MOST_TO_PROVE // 2)


def report_text(report: Report, book: str, width: int = 80) -> str:
    """`book` is what the author typed to name it. The text holds colours, which click strips for a pipe."""
    return "\n\n".join("\n".join(lines) for lines in Writer(report, book, width).passages())


class Writer:
    def __init__(
        self, report: Report, book: str, width: int, playing: Callable[[Finding], Sequence[str]] | None = None
    ) -> None:
        """`playing` gives what `turnto play` needs in place of `book`, to replay a finding in a series."""
        self.playing = playing or (lambda _: [book])
        self.report = report
        self.book = book
        self.width = width
        self.is_bundled = Path(book) != report.manuscript.path
        answers = report.manuscript.answers.path
        self.answers = answers.name if answers else "the answers file"

    def passages(self) -> Iterator[list[str]]:
        yield from self.findings()
        yield from self.conclusions()

    def findings(self) -> Iterator[list[str]]:
        findings = self.report.findings
        stops = [finding for finding in findings if self._just_stops(finding)]
        seen: Counter[str] = Counter()
        for finding in findings:
            seen[finding.code] += finding.severity == "note"
            if len(stops) > 1 and self._just_stops(finding):
                if finding is stops[0]:
                    yield self._stops(stops)
            elif finding.severity != "note" or seen[finding.code] <= _MOST_NOTES:
                yield self._finding(finding)
        for code, count in seen.items():
            if count > _MOST_NOTES:
                more = counted(count - _MOST_NOTES, f"more [{code}] note")
                yield self._wrapped(f"Not shown: {more}. --html and --json list them all.")

    def conclusions(self) -> Iterator[list[str]]:
        yield self._summary()
        if as_read := self.report.as_read:
            caveat = f"That is no proof: it rests on {in_brief(as_read.rests_on)}."
            lines = self._wrapped(" ".join([*holding_as_read(as_read), caveat]))
            yield lines + to_prove_list(as_read.to_prove, self.width)

    def _just_stops(self, finding: Finding) -> bool:
        """One that seems to have lost a link is not listed with those that may be endings."""
        section = self.report.manuscript.named.get(finding.section or "")
        if finding.code != "dead-end" or section is None:
            return False
        return section.stop != "abrupt" and not self.report.graph.ways[section.name]

    def _finding(self, finding: Finding) -> list[str]:
        lines = [f"{self._where(finding)}: {_label(finding)}", *self._wrapped(finding.message)]
        if len(finding.route) > 1:
            lines += self._wrapped(f"Route: {_route(finding.route)}", indent="  ")
        if finding.replay:
            lines.append(harmless(f"  Replay: {replay_command(self.playing(finding), finding.replay)}"))
        for title, premises in (("It rests on:", finding.rests_on), ("It follows from:", finding.readings)):
            lines += premise_list(title, entries(premises), self.width, _MOST_PREMISES, indent="  ")
        answers = [suggestion for suggestion in finding.suggestions if suggestion.key != "accept"]
        for suggestion in (answers or finding.suggestions)[:_MOST_ANSWERS]:
            lines.append(self._answer(suggestion))
        return lines

    def _stops(self, stops: Sequence[Finding]) -> list[str]:
        lines = [f"{harmless(self.book)}: {_label(stops[0])}"]
        lines += self._wrapped(
            f"These {len(stops)} sections stop with no link onward and no words of an ending, so a reader is "
            "left stranded. For each, add a link, mark it TODO, or confirm that it is an ending."
        )
        for stop in stops:
            close = f'"{"..." * stop.quote[:1].islower()}{stop.quote}"' if stop.quote else "is empty"
            lines += self._wrapped(
                f"{self._where(stop)}: section {called(stop.section or '')} {close}", indent="  "
            )
        names = [stop.section or "" for stop in stops]
        lines.append(self._answer(Suggestion("They are deaths", "deaths", ""), names))
        return [*lines, "  (Put any that are victories in wins = [...] instead.)"]

    def _answer(self, suggestion: Suggestion, values: Sequence[str] = ()) -> str:
        table = f"under [{suggestion.table}] " if suggestion.table else ""
        line = click.style(_pasteable(harmless(answer_line(suggestion, values))), bold=True)
        return harmless(f"  {suggestion.label}? Put {table}in {self.answers}: ") + line

    def _where(self, finding: Finding) -> str:
        place, path = finding.place, self.report.manuscript.path
        if place.file and Path(place.file).is_absolute():
            file = str(self.report.manuscript.answers.path)
        elif place.file:
            file = place.file if self.is_bundled else str(path.parent / place.file)
        else:
            file = self.book
        if place.line and path.suffix.lower() in (".docx", ".odt", ".rtf") and not place.file:
            return harmless(f"{file}, paragraph {place.line}")
        if place.line:
            column = f":{place.column}" if place.column and finding.code == "rule-error" else ""
            file += f":{place.line}{column}"
        return harmless(f"{file}, page {place.page}" if place.page else file)

    def _summary(self) -> list[str]:
        report, graph = self.report, self.report.graph
        tally = Counter(finding.severity for finding in report.findings)
        found = ", ".join(counted(tally[severity], severity) for severity in _COLOURS if tally[severity])
        if faults := sum(finding.as_read for finding in report.findings):
            found += f" ({faults:,} found only as read)"
        size = f"{counted(report.sections, 'section')} and {counted(report.links, 'link')}"
        size += f", starting at {called(graph.start)}"
        lines = [
            click.style(line, bold=True)
            for line in self._wrapped(f"{size}: {found or 'nothing wrong was found'}.")
        ]
        sentences = [*report.proofs.proved, *report.proofs.left] if report.proofs else [_why_unproved(report)]
        cut_off = report.sections - len(reached_from((graph.start, *graph.entrances), onward_in(graph)))
        if cut_off and not report.proofs:
            sentences.append(
                f"Only errors were looked for in {counted(cut_off, 'section')} that no route reaches."
            )
        if stubs := sum(section.stub for section in report.manuscript.sections):
            sentences.append(f"Still to be written: {counted(stubs, 'section')} marked TODO.")
        return lines + [line for sentence in sentences for line in self._wrapped(sentence)]

    def _wrapped(self, text: str, indent: str = "") -> list[str]:
        return wrapped(text, self.width, indent)


def _why_unproved(report: Report) -> str:
    if any(finding.code == "rule-error" for finding in report.findings):
        return "Nothing was proved about what readers can do: that needs rules without errors."
    return "Nothing was proved about what readers can do: no time was given for proofs."


def _label(finding: Finding) -> str:
    return click.style(finding.severity, fg=_COLOURS[finding.severity], bold=True) + f" [{finding.code}]"


def _route(route: Sequence[str]) -> str:
    if len(route) > _LONGEST_ROUTE:
        route = [*route[:4], f"({len(route) - 12:,} more)", *route[-8:]]
    return " > ".join(route)


def replay_command(book: str | Sequence[str], replay: Replay) -> str:
    words = ["turnto", "play", *([book] if isinstance(book, str) else book)]
    if replay.build:
        words += ["--build", replay.build]
    for option, numbers in (("--choices", replay.choices), ("--rolls", replay.rolls)):
        if numbers:
            words += [option, ",".join(map(str, numbers))]
    # Double quotation marks are the ones that Windows and Unix shells both understand.
    return " ".join(word if re.fullmatch(r"[\w.,/\\:=-]+", word) else _shell_quoted(word) for word in words)


def _shell_quoted(word: str) -> str:
    return '"' + re.sub(r'(["$`])', r"\\\1", word) + '"'
