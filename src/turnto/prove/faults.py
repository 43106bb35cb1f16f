"""Turn the answers into errors and warnings, one for each mistake."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from turnto.compile.compiled import Compiled
from turnto.findings.finding import Finding, Severity, Suggestion
from turnto.findings.phrasing import called, counted, listed
from turnto.links.graph import Graph
from turnto.links.reach import reached_from
from turnto.manuscript.manuscript import Manuscript
from turnto.manuscript.text import Place
from turnto.play.game import Fault
from turnto.program.expression import names_in
from turnto.program.program import Choice, Ending, Option
from turnto.prove.belongings import Belongings
from turnto.prove.builds import Doomed
from turnto.prove.cast import members
from turnto.prove.choices import Offered, Reasons, dead_choice
from turnto.prove.inquiry import Answer, Inquiry
from turnto.prove.loops import Trap, loops_of, traps_in
from turnto.prove.model import Mark
from turnto.prove.notes import values_in
from turnto.prove.questions import Questions
from turnto.prove.routes import Route, replayed
from turnto.prove.winning import Winning
from turnto.prove.wording import Locals, acceptable, facts, sections_listed


class Faults:
    def __init__(
        self,
        inquiry: Inquiry,
        questions: Questions,
        manuscript: Manuscript,
        graph: Graph,
        compiled: Compiled,
        belongings: Belongings,
        known: Sequence[Finding],
    ) -> None:
        self._inquiry, self._questions, self._belongings = inquiry, questions, belongings
        self._manuscript, self._graph, self._compiled = manuscript, graph, compiled
        self._known = {(finding.code, finding.section) for finding in known}
        self._locals = Locals(inquiry.program)
        self._reasons: dict[Mark, str] = {}

    def witnessed(self) -> Iterator[Finding]:
        """Failed assertions and dead ends. Each stays undecided until the interpreter has shown it."""
        answers = self._questions.answers
        shown = {
            mark: answer.witness
            for mark, answer in answers.items()
            if answer.witness and mark.kind in ("fail", "stuck") and not self._is_told(mark)
        }
        answers.update(dict.fromkeys(shown, Answer("undecided", doubt="overran")))
        for mark, witness in shown.items():
            self._inquiry.clock.tick()
            route = self._inquiry.route(witness)
            finding = route and (self._assertion if mark.kind == "fail" else self._dead_end)(route)
            answers[mark] = Answer("yes", witness) if finding else Answer("undecided", doubt="too rich")
            if route and finding:
                yield replace(finding, route=route.sections, replay=route.replay)

    def _is_told(self, mark: Mark) -> bool:
        settled = (*self._manuscript.answers.deaths, *self._inquiry.goal.sections)
        codes = ("dead-end", "table-gap")
        return mark.section in settled or any((code, mark.section) in self._known for code in codes)

    def _assertion(self, route: Route) -> Finding | None:
        fault, section = route.game.pause, route.game.section
        if not isinstance(fault, Fault) or fault.cause != "assertion":
            return None
        where = f"in section {called(section)}" if section else "as the game is set up"
        message = f"An assertion can fail {where}, which stops the game: {fault.message}"
        return Finding("assertion", self._severity(route), section, message, fault.place)

    def _dead_end(self, route: Route) -> Finding | None:
        game, program = route.game, self._inquiry.program
        if not isinstance(game.pause, Choice) or game.choices:
            return None
        options, section = game.pause.options, game.section
        tested = {name for option in options for name in names_in(self._locals.written_out(option.open))}
        # In the order in which the author tests them.
        order = [use.name for use in self._compiled.uses if use.section == section]
        who = facts(
            program, {name: game.state[name] for name in (*order, *program.variables) if name in tested}
        )
        message = f"In section {called(section or '')}, {f'a reader who {who}' if who else 'some reader'} has no way on"
        last = options[-1] if options else None
        if last and last.quote:
            message += (
                f': {"the only choice is" if len(options) == 1 else "the last choice is"} "{last.quote}"'
            )
        message += ". Add a choice for that reader, or confirm that it is a death."
        place = last.place if last else self._place(section)
        death = (Suggestion("It is a death", "deaths", section),) if section else ()
        return Finding(
            "dead-end",
            "warning",
            section,
            message,
            place,
            quote=last.quote if last else "",
            suggestions=death,
        )

    def _severity(self, route: Route) -> Severity:
        """An error is certain: it rests on no repair, and on no rule read from prose."""
        passed = {None, *route.sections}
        repaired = any(
            way.repaired and way.target in passed for name in route.sections for way in self._graph.ways[name]
        )
        return "warning" if repaired or passed & self._compiled.from_prose else "error"

    def _place(self, section: str | None) -> Place:
        return (
            self._manuscript.named[section].place
            if section in self._manuscript.named and section
            else Place()
        )

    def explain(self) -> None:
        reasons = Reasons(self._inquiry, self._belongings, self._questions.onward, self._locals)
        for mark, offered in self._reported().items():
            self._reasons[mark] = reasons.reason(offered)

    def dead_choices(self) -> Iterator[Finding]:
        """And the sections that are cut off by something other than a choice."""
        questions = self._questions
        for mark, offered in self._reported().items():
            yield dead_choice(offered, self._reasons.get(mark, ""))
        explained = {each.option.link for each in self._dead().values()}
        never_given = self._belongings.never_given
        untold = {use.section for name in never_given for use in self._belongings.tested[name]}
        sources: dict[str, list[str]] = {}
        for name, targets in questions.onward.items():
            if name in questions.linked and not questions.is_dead(name):
                for target in filter(questions.is_dead, targets):
                    sources.setdefault(target, []).append(name)
        in_rules = {each.section for each in self._dead().values() if each.option.link is None}
        for name, before in sources.items():
            if name not in explained and (untold | in_rules).isdisjoint(before):
                message = f"No reader can get to section {called(name)}. The way there from {sections_listed(before)} "
                message += "depends on a condition or a roll that never comes about."
                yield acceptable(Finding("unreachable", "warning", name, message, self._place(name)))

    def _dead(self) -> dict[Mark, Offered]:
        """Where a reader can come to the section or, for a choice within a rule, to that choice."""
        questions = self._questions
        return {
            mark: offered
            for mark, offered in questions.offered.items()
            if questions.answers[mark].verdict == "no"
            and not questions.is_dead(offered.section)
            and (
                offered.option.link is not None
                or any(
                    questions.answers[each].possible for each in offered.beside if each in questions.answers
                )
            )
        }

    def _reported(self) -> dict[Mark, Offered]:
        """Without those that follow from something that is never given."""
        dead, questions, given = self._dead(), self._questions, self._belongings.given
        tested = {mark: names_in(self._locals.written_out(each.option.open)) for mark, each in dead.items()}
        never = set(self._belongings.never_given)
        while following := [mark for mark in dead if tested[mark] & never]:
            cut_off = {
                name: list(filter(questions.is_dead, targets)) for name, targets in questions.onward.items()
            }
            links = (dead.pop(mark).option.link for mark in following)
            behind = reached_from([link for link in links if link and questions.is_dead(link)], cut_off)
            never.update(name for name, uses in given.items() if all(use.section in behind for use in uses))
        return dead

    def traps(self) -> Iterator[Finding]:
        inquiry, questions = self._inquiry, self._questions
        loops = loops_of(inquiry.wide)
        sections = [inquiry.wide.model.leaving[loop[0]][0].section for loop in loops]
        questions.loops = [(section, "overran") for section in sections]
        for done, (loop, section) in enumerate(zip(loops, sections, strict=True)):
            inquiry.clock.report(done / len(loops))
            for found in traps_in(inquiry, loop) if section in questions.linked else ():
                if isinstance(found, Trap):
                    questions.traps += 1
                    yield from self._trap(found)
                else:
                    questions.loops.append((section, found))
            questions.loops.pop(0)

    def _trap(self, trap: Trap) -> Iterator[Finding]:
        inquiry, entrance = self._inquiry, trap.entrance
        sections = list(dict.fromkeys(edge.section for edge in trap.edges))
        codes = ("trap", "rule-error")
        if entrance in inquiry.goal.sections or any(
            (code, name) in self._known for code in codes for name in sections
        ):
            return
        if not (route := replayed(inquiry.program, inquiry.narrow.runner, trap.witness)):
            self._questions.loops.append((entrance, "too rich"))
            return
        self._known.add(("trap", entrance))
        here = f"section {called(entrance)}" if entrance else "the setup"
        if not any(edge.act for edge in trap.edges):
            message = (
                f"The rules can go round in a circle in {here}, with no choice and no luck to stop them."
            )
            finding = Finding("rule-error", self._severity(route), entrance, message, self._place(entrance))
        else:
            nodes = {edge.source for edge in trap.edges}
            taken = {edge.number for edge in trap.edges}
            ways_out = [
                e
                for node in nodes
                for e in inquiry.model.leaving[node]
                if e.number not in taken and (not e.mark or e.mark.kind == "choice")
            ]
            tested = {name for edge in ways_out for name in names_in(self._locals.written_out(edge.guard))}
            who = facts(
                inquiry.program,
                values_in(
                    inquiry, trap.witness.state, [name for name in inquiry.model.variables if name in tested]
                ),
            )
            message = f"A reader who comes to {here}{f' and {who}' if who else ''} can never finish: they can only go round "
            message += sections_listed(sorted(sections, key=lambda name: name != entrance))
            way = next(
                (edge.act for edge in ways_out if isinstance(edge.act, Option) and edge.act.quote), None
            )
            message += f', and "{way.quote}" is closed to them. ' if way else ". "
            message += "Add a way out, or an ending."
            finding = acceptable(Finding("trap", "warning", entrance, message, self._place(entrance)))
        yield replace(finding, route=route.sections, replay=route.replay)

    def losers(self, winning: Winning, doomed: Sequence[Doomed]) -> Iterator[Finding]:
        cast = self._inquiry.cast
        if winning.lost == cast.everyone and cast.whole:
            yield self._unwinnable()
        for each in doomed:
            cause, route = each.cause, each.route
            ready = [one.name for who in members(each.who) if (one := cast.characters[who]) and one.number]
            if cause.text.startswith("is "):
                message = f"The ready-made character {ready[0]} can never win"
            else:
                message = f"A character who {cause.text} can never win, however well they play. That is "
                message += f"{cause.builds:,} of the {counted(cast.count, 'build')}"
                message += f", and {listed(ready)}" if ready else ""
            message += f". They are stopped in section {called(cause.section)}." if cause.section else "."
            place, replay = self._place(cause.section), route.replay if route else None
            yield acceptable(
                Finding("doomed-build", "warning", cause.section, message, place, None, cause.route, replay)
            )

    def _unwinnable(self) -> Finding:
        goal, graph, questions = self._inquiry.goal, self._graph, self._questions
        wins = goal.sections or tuple(name for name, kinds in graph.endings.items() if "win" in kinds)
        linked = questions.linked | {
            way.target for name in graph.ways if name in questions.linked for way in graph.ways[name]
        }
        is_cut_off = linked.isdisjoint(wins)
        message = (
            f"No reader can reach {sections_listed(wins, 'or')}" if goal.sections else "No reader can win"
        )
        message += f" by way of {sections_listed(goal.via)}" if goal.via else ""
        message += f" without entering {sections_listed(goal.avoid, 'or')}" if goal.avoid else ""
        if is_cut_off:
            message += f": no route from the start leads to {sections_listed(wins, 'or')}."
        elif not goal.sections and not goal.via and not goal.avoid:
            message += f": whatever they pick, choose and roll, the rules keep them from the win in {sections_listed(wins, 'or')}."
        else:
            message += ", whatever they pick, choose and roll."
        ends = (block.end for block in self._inquiry.program.blocks)
        guessed = not goal.sections and any(isinstance(end, Ending) and end.guessed for end in ends)
        repaired = any(way.repaired for ways in graph.ways.values() for way in ways)
        is_certain = not (guessed or repaired or (self._compiled.from_prose and not is_cut_off))
        return Finding(
            "unwinnable", "error" if is_certain else "warning", wins[0], message, self._place(wins[0])
        )
