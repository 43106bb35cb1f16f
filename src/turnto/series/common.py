"""What the books of a series have in common, and how each is compiled so as to agree with the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from turnto.compile.book import compile_book
from turnto.compile.builtins.holdings import ROLES
from turnto.compile.compiled import Compiled
from turnto.compile.lower.context import Context, Names
from turnto.compile.sharing import Sharing
from turnto.manuscript.manuscript import Manuscript
from turnto.program.program import Program, Variable
from turnto.sentences.readings import Readings

# Wherever a thing is gained, there is a choice for dropping each of the others. Past this many things in the
# series, those that a book never gives take up no room in it, or the Program would grow with their square.
MOST_WEIGHED = 80


@dataclass
class Survey(Sharing):
    """What one book names, from a quick compiling of it alone."""

    wants_only_names = True
    variables: Mapping[str, Variable] = field(default_factory=dict)
    changing: frozenset[str] = frozenset()
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    stand_ins: Mapping[str, list[str]] = field(default_factory=dict)
    has_limit: bool = False
    compiled: Compiled = field(init=False)
    given: set[str] = field(init=False)
    tested: set[str] = field(init=False)

    @classmethod
    def of(cls, manuscript: Manuscript, readings: Readings) -> "Survey":
        survey = cls()
        survey.compiled = compile_book(manuscript, readings, {}, sharing=survey)
        survey.given, survey.tested = (
            {use.name for use in survey.compiled.uses if use.how == how} for how in ("given", "tested")
        )
        survey.given |= {name for name, one in survey.variables.items() if one.role == "skill"}
        return survey

    def names(self, own: Names) -> Names:
        self.changing = own.changing
        return own

    def after_setup(self, c: Context) -> None:
        self.variables, self.groups = c.emit.variables, c.belongings.groups
        self.stand_ins, self.has_limit = c.belongings.stand_ins, bool(c.belongings.limits)
        c.belongings.limits.clear()  # Making room is most of the work, and names nothing new.

    def with_role(self, *roles: str) -> list[str]:
        return [name for name, one in self.variables.items() if one.role in roles]


class Common:
    def __init__(self, surveys: Sequence[Survey]) -> None:
        self.surveys = surveys
        self.belongings: dict[str, Variable] = {}
        # A book that only tests a name cannot tell whether it is a thing, a keyword or a skill.
        for wanted in ("given", "named"):
            for survey in surveys:
                for name in survey.with_role(*ROLES):
                    if name in survey.given or wanted == "named":
                        self.belongings.setdefault(name, survey.variables[name])
        for survey in surveys:
            for name in survey.with_role("thing"):
                own, known = survey.variables[name], self.belongings[name]
                if known.role == "thing" and own.high > known.high:
                    self.belongings[name] = own
        self.memories = {
            name: one for survey in surveys for name, one in survey.variables.items() if name[:4] == "had:"
        }
        stats = [name for survey in surveys for name in survey.with_role("stat")]
        # A score that stops at its start must remember which book's start that was.
        starts = {f"{name}.start" for name in stats if stats.count(name) > 1}
        self.changing = frozenset(starts.union(*(survey.changing for survey in surveys)))
        self.given = {name for survey in surveys for name in survey.given}
        self.groups = _gathered(survey.groups for survey in surveys)
        self.stand_ins = _gathered(survey.stand_ins for survey in surveys)
        things = sum(one.role == "thing" for one in self.belongings.values())
        self.weighs_all = things <= MOST_WEIGHED or not any(survey.has_limit for survey in surveys)

    def own_to(self, book: int) -> set[str]:
        """The names that it uses in another sense: an axe, where the first book has the keyword Axe."""
        survey = self.surveys[book]
        return {
            name
            for name in survey.with_role(*ROLES)
            if name in survey.given
            and (survey.variables[name].role == "thing") != (self.belongings[name].role == "thing")
        }

    def known_to(self, book: int) -> dict[str, Variable]:
        """Never a thing with the name of one of its scores or groups, which would hide that."""
        survey = self.surveys[book]
        scores = {f"has:{name.replace('_', ' ').casefold()}" for name in survey.with_role("stat")}
        hidden = (scores - survey.variables.keys()) | self.own_to(book) | survey.groups.keys()
        return {name: one for name, one in self.belongings.items() if name not in hidden}


@dataclass
class Joining(Sharing):
    """Compiles one book with the belongings of all. Its ranges are left to be found once they are linked."""

    common: Common
    book: int
    words: Sequence[str]  # Those of the books before, whose numbers must stay.
    inferred: set[str] = field(default_factory=set)

    def names(self, own: Names) -> Names:
        return replace(own, changing=own.changing | self.common.changing)

    def before_setup(self, c: Context) -> None:
        known = self.common.known_to(self.book)
        memories = (one for name, one in self.common.memories.items() if name[4:] in known)
        for variable in (*known.values(), *memories):
            c.emit.declare(variable)
        for word in self.words:
            c.emit.word(word)

    def after_setup(self, c: Context) -> None:
        common, own = self.common, c.belongings
        known = common.known_to(self.book)
        for name in known:
            c.emit.variables[name] = replace(c.emit.variables[name], role=known[name].role)
        for name, members in own.groups.items():
            brought = (one for one in common.groups.get(name, ()) if one in known and one not in members)
            own.groups[name] = (*members, *brought)
        for name in known.keys() & common.stand_ins.keys():
            own.stand_ins[name] = list(dict.fromkeys([*own.stand_ins.get(name, ()), *common.stand_ins[name]]))
        if not common.weighs_all:
            own.weightless = frozenset(known.keys() - common.surveys[self.book].given)

    def finished(self, program: Program, c: Context) -> Program:
        self.inferred = c.emit.inferred
        return program


def _gathered(tables: Iterable[Mapping[str, Sequence[str]]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for table in tables:
        for name, members in table.items():
            found[name] = list(dict.fromkeys([*found.get(name, ()), *members]))
    return found
