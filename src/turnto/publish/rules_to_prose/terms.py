"""What a book's names stand for, and what print calls them."""

import ast
import copy
import re
from collections.abc import Iterator, Mapping, Sequence

from turnto.compile.syntax.parse import parse_rule
from turnto.compile.syntax.scopes import mark_of, walk
from turnto.manuscript.manuscript import Manuscript
from turnto.manuscript.nouns import is_plural, plural, quantity
from turnto.manuscript.text import Block, Rules, paragraphs_in
from turnto.program.program import Group, Program, Variable
from turnto.publish.numbering.rule_targets import rule_sources
from turnto.publish.rules_to_prose.constants import folded
from turnto.publish.rules_to_prose.steps import Unspellable, capitalised
from turnto.sentences.grammar.printer import Worded

CHOSEN = "the thing you chose"
LONGEST_LIST = 12  # Each of its values has a box on the character sheet.
_PICKED = re.compile(r"(\w+)\s*=\s*pick\s*\(")
_SPARE_KEYWORDS = """Alder Anvil Arbour Basalt Bellows Bramble Cairn Cinder Clover Damson Dapple Drift Ember Ermine
    Fathom Fennel Flint Gable Garnet Gorse Harrow Hazel Indigo Ivory Jasper Juniper Kestrel Kiln Lattice Linden
    Mallow Marble Nettle Nimbus Ochre Osprey Pewter Plover Quarry Quill Russet Rowan Saffron Sorrel Tallow Thistle
    Umber Vellum Vesper Willow Wren Yarrow Zephyr""".split()  # noqa: SIM905


def setup_blocks(manuscript: Manuscript) -> tuple[Block, ...]:
    return (*(block for kit in manuscript.kits for block in kit.body), *manuscript.introduction)


def name_in(node: ast.expr) -> str:
    """A thing's or a section's name, however it is written."""
    match node:
        case ast.Name(name):
            return name.replace("_", " ")
        case ast.Constant(str() | int() as name):
            return str(name)
    raise Unspellable(f"it works out a name, in {ast.unparse(node)}")


def names_in(nodes: Sequence[ast.expr]) -> list[str]:
    """Like `name_in`, for any number of names and lists of them."""
    return [
        name
        for node in nodes
        for name in (names_in(node.elts) if isinstance(node, ast.List | ast.Tuple) else [name_in(node)])
    ]


def option(call: ast.Call, name: str, position: int | None = None) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((each.value for each in call.keywords if each.arg == name), None)


class Terms:
    def __init__(
        self, manuscript: Manuscript, program: Program, settings: Mapping[str, int | str | None]
    ) -> None:
        self.variables = program.variables
        self.counters = program.counters
        self.sections = manuscript.named
        self.settings = settings
        self.constants: dict[str, ast.expr] = {}
        self.functions: dict[str, ast.FunctionDef] = {}
        self.declared: dict[str, str] = {}  # The last declaration of each stat.
        self.tables: dict[str, list[tuple[str, str]]] = {}  # Those that the printed rules refer to.
        self.groups: dict[str, list[str]] = {}
        self.shared = {
            stat for share in (program.build.shares if program.build else ()) for stat in share.stats
        }
        self._boxes = boxes_of(program)
        bodies = (setup_blocks(manuscript), *(section.body for section in manuscript.sections))
        sources = (source for body in bodies for source in rule_sources(body))
        self.picked = {
            name for source in sources for name in _PICKED.findall(source)
        }  # Names given a `pick()`.
        self.added_keywords: list[str] = []
        self._unused = self._spare_keywords(manuscript)
        for block in setup_blocks(manuscript):
            if isinstance(block, Rules):
                for statement in parse_rule(block.source, block.place).body:
                    self._declare(statement)
        if "pick" in self.functions:
            self.picked.clear()

    def _declare(self, statement: ast.stmt) -> None:
        match statement:
            case ast.FunctionDef(name):
                self.functions[name] = _saying_won(statement) if mark_of(statement) == "fight" else statement
            case ast.Assign([ast.Tuple() as targets], ast.Tuple() as values):
                for target, value in zip(targets.elts, values.elts, strict=False):
                    self._declare(ast.Assign([target], value))
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                function = ast.unparse(value.func) if isinstance(value, ast.Call) else ""
                if function in ("stat", "parameter"):
                    self.declared[name] = ast.dump(value)
                if function == "parameter" and not self.is_state(name):
                    self.constants[name] = ast.Constant(self.settings.get(name))
                elif not self.is_state(name):
                    self.constants[name] = folded(value, self.constants, {})
            case ast.Expr(ast.Call(ast.Name("group"), [name_given, *_]) as call):
                members = folded(option(call, "of", 1) or ast.List([]), self.constants, {})
                self.groups[name_in(name_given).lower()] = list(map(name_in, getattr(members, "elts", [])))

    def is_state(self, name: str) -> bool:
        return name in self.counters or any(
            key.partition(".")[0] == name and variable.role != "local"
            for key, variable in self.variables.items()
        )

    def variable(self, name: str) -> Variable | None:
        """None for a name that lasts only as long as its function or section."""
        variable = self.variables.get(name)
        if variable is None or variable.role == "local":
            return None
        if variable.hidden:
            raise Unspellable(f"{name} is hidden, and a reader with a pencil sees everything")
        if (variable.length or 0) > LONGEST_LIST:
            raise Unspellable(f"{name} is too long a list for a character sheet")
        return variable

    def label(self, name: str) -> str:
        variable = self.variable(name)
        if variable:
            return label_of(variable)
        words = name.rpartition(".")[2].replace("_", " ").strip()
        return f"its {words}" if "." in name else capitalised(words)

    def items(self, node: ast.expr) -> list[ast.expr] | None:
        """Each value of a list."""
        if isinstance(node, ast.List | ast.Tuple):
            return node.elts
        variable = self.variable(node.id) if isinstance(node, ast.Name) else None
        if variable is None or variable.length is None:
            return None
        return [ast.Subscript(node, ast.Constant(at)) for at in range(variable.length)]

    def is_flag(self, name: str) -> bool:
        variable = self.variable(name)
        return variable is not None and is_flag(variable)

    def possession(self, name: str) -> tuple[str, str]:
        """Its role, and what a sentence calls it."""
        if name.replace(" ", "_") in self.picked:
            return "thing", CHOSEN
        variable = self._held(name)
        role = variable.role if variable else "keyword" if name in self.added_keywords else "thing"
        label = (variable and variable.label) or name
        if role == "thing":
            return role, label if re.match(r"(?i)(the|an?|some) ", label) else f"the {label}"
        return role, f"the keyword {label}" if role == "keyword" else label

    def held(self, name: str, words: str = "") -> Worded:
        """For the forms to print: as `possession` calls it, or in other `words`."""
        role, usual = self.possession(name)
        return Worded(role if role in ("keyword", "skill") else "thing", words or usual, is_phrase=True)

    def many(self, name: str) -> str:
        """ "arrows", or "" for what is not counted."""
        variable = self._held(name)
        if variable is None or variable.kind != "number":
            return ""
        return variable.label if variable.role == "stat" else plural(variable.label)

    def kind_of(self, name: str) -> str:
        return self.many(name) or self.possession(name)[1]

    def some(self, name: str, number: str) -> str:
        """ "3 arrows", "1 Meal", "the rope"."""
        variable, many = self._held(name), self.many(name)
        if variable is None or not many:
            return self.possession(name)[1]
        if not number.isdecimal():
            return f"as many {many} as {number}"
        return quantity(number, variable.label if number == "1" else many)

    def members(self, name: str) -> list[str]:
        found = [name]
        for one in found:
            found += [other for other in self.groups.get(one.lower(), ()) if other not in found]
        return [one for one in found if one.lower() not in self.groups]

    def box_of(self, name: str) -> str:
        """ "your Pack". A group with a limit has a box on the sheet, so print need not list what may be found."""
        return next(
            (f"your {capitalised(one.label)}" for one in self._boxes if one.label.lower() == name.lower()), ""
        )

    def boxes_for(self, name: str) -> list[str]:
        variable = self._held(name)
        return [self.box_of(one.label) for one in self._boxes if variable and variable.name in one.members]

    def one_of(self, names: Sequence[str], number: str = "one") -> str:
        """For the reader to pick among what they hold."""
        things = f"{number} thing{'s' * (number != 'one')}" if " " not in number else f"things, {number},"
        if not names or (len(names) == 1 and self.box_of(names[0])):
            return f"{things} of your choice from {self.box_of(names[0]) if names else 'your possessions'}"
        kinds = [self.kind_of(member) for name in names for member in self.members(name)]
        return f"{things} of your choice from among any of these that you have ({', '.join(kinds)})"

    def _held(self, name: str) -> Variable | None:
        score = self.variables.get(name.replace(" ", "_"))
        return self.variables.get(f"has:{name.lower()}", score if score and score.role == "stat" else None)

    def new_keyword(self) -> str:
        self.added_keywords.append(next(self._unused))
        return self.added_keywords[-1]

    def _spare_keywords(self, manuscript: Manuscript) -> Iterator[str]:
        """Words that give nothing away, and that the book does not use for anything else."""
        texts = [
            paragraph.text for section in manuscript.sections for paragraph in paragraphs_in(section.body)
        ]
        used = set(re.findall(r"\w+", " ".join([*texts, *self.variables]).lower()))
        words = _SPARE_KEYWORDS
        while True:
            yield from (word for word in words if word.lower() not in used)
            words = [word + ending.lower() for ending in _SPARE_KEYWORDS for word in words]


def score_called(label: str) -> Worded:
    """For the forms to print."""
    return Worded("score", label, quantity("1", label).removeprefix("1 ") * is_plural(label))


def keyword_called(label: str) -> Worded:
    return Worded("keyword", label)


def boxes_of(program: Program) -> list[Group]:
    """The groups that have a limit."""
    return [group for group in program.groups if group.label and group.most]


def _saying_won(fight: ast.FunctionDef) -> ast.FunctionDef:
    """A fight that returns nothing is won."""
    fight = copy.deepcopy(fight)
    if not isinstance(fight.body[-1], ast.Return):
        fight.body.append(ast.Return(None))
    for node in walk(fight.body):
        if isinstance(node, ast.Return) and node.value is None:
            node.value = ast.Constant("won")
    return fight


def is_flag(variable: Variable) -> bool:
    """On paper, state that is only true or false is a keyword."""
    return variable.role == "state" and variable.kind == "truth" and variable.length is None


def label_of(variable: Variable) -> str:
    if variable.role == "stat" and variable.label:
        return variable.label
    words = re.split(r"[_.]+", variable.name.strip("_"))
    return "".join(map(capitalised, words)) if is_flag(variable) else " ".join(map(capitalised, words))
