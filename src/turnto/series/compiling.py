"""Compile every book of a series, link them, and work out the ranges of the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from turnto.compile.book import compile_book
from turnto.compile.compiled import Compiled, Setting
from turnto.compile.syntax.mistakes import RuleError, did_you_mean
from turnto.errors import BookError
from turnto.findings.finding import Finding
from turnto.links.graph import RuleWays
from turnto.manuscript.manuscript import Manuscript
from turnto.manuscript.text import Place
from turnto.sentences.readings import Readings
from turnto.sentences.tiers import Tier
from turnto.series.common import Common, Joining
from turnto.series.linking import Beginning, Linker, Part
from turnto.series.ranging import with_ranges
from turnto.series.shelf import Shelf, qualified
from turnto.series.volumes import Volume
from turnto.series.whole import whole_finding, whole_readings


@dataclass
class Plan:
    """The books as they were read, and how a reader comes to each."""

    shelf: Shelf
    volumes: Sequence[Volume]
    common: Common = field(init=False)

    def __post_init__(self) -> None:
        self.common = Common([volume.survey for volume in self.volumes])

    def has_arrival(self, book: int) -> bool:
        """Whether winning the book before leads into it."""
        return self.shelf.is_sequel(book) and bool(self.volumes[book - 1].finales)

    def source(self, book: int, tier: Tier) -> tuple[Manuscript, Readings]:
        volume = self.volumes[book]
        return (
            volume.with_arrival(tier)
            if self.has_arrival(book)
            else (volume.manuscript, volume.readings(tier))
        )

    def can_be_begun(self, book: int) -> bool:
        """One with no rules of its own is only ever come to, if there is any way to its start."""
        volume = self.volumes[book]
        targets = {one.link.target for one in self.shelf.crossings if one.book == book}
        return volume.has_own_start or not (self.has_arrival(book) or volume.manuscript.start in targets)

    @property
    def is_related(self) -> bool:
        """Whether anything but the command that named them makes the books a series."""
        volumes = self.volumes
        return (
            any(one.book is not None for one in self.shelf.crossings)
            or any(volume.is_declared for volume in volumes)
            or any((one.survey.tested - one.survey.given) & self.common.given for one in volumes)
            or any(not one.has_own_start and one.uses_rules for one in volumes)
        )

    def compiled(
        self,
        tier: Tier,
        beginnings: Sequence[Beginning],
        settings: Mapping[str, Setting],
        player: str | None = None,
        *,
        may_be_rough: bool = False,
    ) -> Compiled:
        each, parts = [], list[Part]()
        for book, own in enumerate(self.settings_for_each(settings)):
            compiled, part = self.part(book, tier, own, player, parts[-1].program.words if parts else ())
            each.append(compiled)
            parts += [part] if part else []
        keyed = list(zip(self.shelf.keys, each, strict=True))
        findings = [
            whole_finding(key, one)
            for (key, own), volume in zip(keyed, self.volumes, strict=True)
            for one in own.findings
            if one.section != volume.arrival or one.code == "rule-error"
        ]
        program = None
        if len(parts) == len(each):
            linker = Linker(self.shelf, self.common, parts)
            try:
                program = with_ranges(
                    linker.program(beginnings),
                    linker.inferred,
                    has_loops=self.shelf.has_loops,
                    may_be_rough=may_be_rough,
                )
            except RuleError as error:
                findings.append(Finding("rule-error", "error", None, error.message, error.place or Place()))
        lead = beginnings[0].book
        return replace(
            each[lead],
            brief=program,
            findings=tuple(dict.fromkeys(findings)),
            readings=whole_readings(self.shelf, [own.readings for own in each], lead),
            rule_ways={
                qualified(key, name): _whole_ways(key, ways)
                for key, own in keyed
                for name, ways in own.rule_ways.items()
            },
            uses=tuple(
                replace(
                    use,
                    name=f"{use.name}@{key or book}" if use.name in own_names else use.name,
                    section=use.section and qualified(key, use.section),
                )
                for book, (key, own) in enumerate(keyed)
                for own_names in [self.common.own_to(book)]
                for use in own.uses
            ),
            from_prose=frozenset(
                name and qualified(key, name) for key, own in keyed for name in own.from_prose
            ),
            settings={
                name: value for own in (*reversed(each), each[lead]) for name, value in own.settings.items()
            },
            players=tuple(name for name in each[0].players if all(name in own.players for own in each)),
        )

    def part(
        self,
        book: int,
        tier: Tier,
        settings: Mapping[str, Setting],
        player: str | None,
        words: Sequence[str],
        trial: str | None = None,
    ) -> tuple[Compiled, Part | None]:
        volume, (manuscript, readings) = self.volumes[book], self.source(book, tier)
        joining = Joining(self.common, book, words)
        compiled = compile_book(manuscript, readings, settings, player=player, trial=trial, sharing=joining)
        if not compiled.brief:
            return compiled, None
        bare = Joining(self.common, book, compiled.brief.words)
        introduction = tuple(
            tuple(one if one.written_at else replace(one, effect="") for one in sentences)
            for sentences in readings.introduction
        )
        declarations = compile_book(
            manuscript, replace(readings, introduction=introduction), settings, trial="pass", sharing=bare
        ).brief
        unmet = (name for name in volume.survey.with_role("thing", "keyword") if name in volume.survey.tested)
        arrival = volume.arrival if self.has_arrival(book) else None
        return compiled, Part(
            compiled.brief,
            joining.inferred,
            declarations or compiled.brief,
            bare.inferred if declarations else joining.inferred,
            volume.carry_over,
            tuple(name for name in unmet if volume.is_declared and name not in self.common.given),
            arrival,
            {qualified(self.shelf.keys[book], name): kind for name, kind in volume.finales.items()},
        )

    def settings_for_each(self, settings: Mapping[str, Setting]) -> list[dict[str, Setting]]:
        """Each book gets those that it has."""
        known = [{name.casefold() for name in one.survey.compiled.settings} for one in self.volumes]
        spelt = {name: name.casefold().replace(" ", "_") for name in settings}
        for name in settings:
            if not any(spelt[name] in own for own in known):
                hint = did_you_mean(name, set().union(*known))
                raise BookError(f"None of these books has a parameter or stat called {name}.{hint}")
        return [{name: value for name, value in settings.items() if spelt[name] in own} for own in known]


def _whole_ways(key: str, rules: RuleWays) -> RuleWays:
    return replace(rules, ways=tuple(replace(way, target=qualified(key, way.target)) for way in rules.ways))
