"""Gather a section's links, and offer them at its foot."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from turnto.compile.context import Context
from turnto.compile.emitter import Gap
from turnto.compile.offers import Offer, present
from turnto.compile.script import Departure
from turnto.compile.travel import leave_for, note_leaving, was_visited
from turnto.compile.unread import ANYTHING, asked
from turnto.compile.values import Word
from turnto.manuscript.manuscript import Section
from turnto.program.expression import FALSE, TRUE, Expr, names_in
from turnto.program.making import all_of, any_of, binary, negation
from turnto.program.program import Ending, Option, Store
from turnto.program.showing import Text, Words


class Held:
    """A test as it stood where it was made. It gets a flag of its own only if what it reads is stored later."""

    def __init__(self, c: Context, test: Expr) -> None:
        self._c = c
        self._test = test
        self._reads = names_in(test)
        self._since = len(c.emit.written)
        self._gap: Gap = c.emit.gap() if self._reads else []

    def now(self) -> Expr:
        later = self._c.emit.written[self._since :]
        if self._reads and (ANYTHING in later or not self._reads.isdisjoint(later)):
            flag = self._c.emit.local("truth", self._c.place)
            self._gap.append(Store(flag.name, self._test))
            self._test, self._reads = flag, set()
        return self._test


@dataclass(slots=True)
class Gathered:
    """A link that has been passed on the way down."""

    departure: Departure
    text: Text
    guards: tuple[Held, ...]
    may: Held
    must: Held
    on_taking: Callable[[], None]
    key: str = ""

    def bounds(self) -> tuple[Expr, Expr]:
        reached = all_of(guard.now() for guard in self.guards)
        return binary("and", reached, self.may.now()), binary("and", reached, self.must.now())


@dataclass(slots=True)
class Footer:
    c: Context
    section: Section
    links: list[Gathered] = field(default_factory=list)

    def compelled(self) -> Expr:
        """Whether a compulsory choice is open. Where that is unread, the reader must be asked now."""
        tests = []
        for link in self.links:
            if link.departure.exit.mode == "compulsory":
                may, must = link.bounds()
                if may != must:
                    self._settle(link, may, must)
                tests.append(link.bounds()[0])
        return any_of(tests)

    def follow(self, link: Gathered, target: str) -> None:
        c, kind, place = self.c, link.departure.exit.link.kind, link.departure.place
        link.on_taking()
        if kind == "elsewhere":
            c.emit.end(Ending("elsewhere", link.departure.exit.link.book or "", target or None, place=place))
        elif kind in ("computed", "return", "later") and (kind == "later" or not target):
            for section in c.travel.inside:
                note_leaving(c, section)
            c.emit.end(Ending("computed", link.departure.sentence, target or None, place=place))
        else:
            leave_for(c, target, place)

    def offer(self, *, visiting: bool) -> None:
        """A section that is being visited is left open, for the reader to come back, where no link is."""
        c, section, answers = self.c, self.section, self.c.manuscript.answers
        if c.emit.here is None:
            return
        if section.name in answers.wins:
            c.emit.end(Ending("win", place=section.place))
            return
        ways = self._ways()
        ending = self._ending()
        nowhere = None
        if visiting or ending:
            nowhere = c.emit.fork(any_of(option.open for option, _ in ways if option.offered))
        if c.emit.here is not None:
            present(c, [Offer(option, Word(option.link or "")) for option, _ in ways], of_links=True)
        for option, take in ways:
            c.emit.here = option.then
            take()
        c.emit.here = nowhere
        if ending and not (visiting and ending.guessed):
            c.emit.end(ending)

    def _ending(self) -> Ending | None:
        section = self.section
        if section.name in self.c.manuscript.answers.deaths:
            return Ending("lose", place=section.place)
        if section.stub:
            return Ending("stub", place=section.place)
        return Ending(section.ending, guessed=True, place=section.place) if section.ending else None

    def _ways(self) -> list[tuple[Option, Callable[[], None]]]:
        c = self.c
        answers = c.manuscript.answers.links
        answered = [target for target in answers.get(self.section.name, ()) if target in c.travel.entries]
        is_answered = self.section.name in answers and len(answered) == len(answers[self.section.name])
        ways: list[tuple[Option, Callable[[], None]]] = []
        may_be_compelled: list[Expr] = []
        compelled: list[Expr] = []

        def add(option: Option, take: Callable[[], None]) -> None:
            ways.append((replace(option, then=c.emit.new_block()), take))

        for link in self.links:
            exit_, (may, must) = link.departure.exit, link.bounds()
            if exit_.mode == "otherwise":
                may = binary("and", may, negation(any_of(compelled)))
                must = binary("and", must, negation(any_of(may_be_compelled)))
            elif exit_.mode == "compulsory":
                may_be_compelled.append(may)
                compelled.append(must)
            kind, target = exit_.link.kind, exit_.link.target
            option = Option(
                target or kind,
                link.text,
                0,
                may,
                FALSE if kind == "maybe" else must,
                None if kind in ("computed", "return", "elsewhere") else target,
                link.key,
                exit_.mode == "compulsory",
                kind != "later",
                link.departure.sentence,
                link.departure.place,
            )
            if kind in ("computed", "return"):
                for found in answered:
                    text = (*link.text, Words(f" ({found})")) if len(answered) > 1 else link.text
                    add(replace(option, name=found, link=found, text=text), partial(self.follow, link, found))
                answered = []
                if is_answered:
                    continue
            if kind != "later" or not any(target in targets for targets in answers.values()):
                add(option, partial(self.follow, link, target))
        for found in answered:
            told = c.told_to_turn_to(found)
            test = (
                any_of(was_visited(c, source) for source in told)
                if told and self.section.name not in told
                else TRUE
            )
            text, place = f"Turn to {found}", self.section.place
            add(
                Option(found, (Words(text),), 0, test, test, found, quote=text, place=place),
                partial(leave_for, c, found, place),
            )
        return ways

    def _settle(self, link: Gathered, may: Expr, must: Expr) -> None:
        c, departure = self.c, link.departure
        answer = c.emit.local("truth", departure.place)
        c.emit.add(Store(answer.name, must))
        in_doubt = binary("and", may, negation(must))
        c.emit.when(
            in_doubt, lambda: c.emit.add(Store(answer.name, asked(c, departure.sentence, departure.place)))
        )
        link.may = link.must = Held(c, answer)
