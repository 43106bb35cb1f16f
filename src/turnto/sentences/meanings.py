"""What sentences mean: frozen trees of values, and of the steps that a sentence gives in order."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar


class Node:
    __slots__ = ()
    __match_args__: tuple[str, ...] = ()


Value = Node | int | str | None  # A truth value is an int.


# Values.


@dataclass(frozen=True, slots=True)
class Score(Node):
    name: str
    of: Literal["now", "start", "foe"] = "now"


@dataclass(frozen=True, slots=True)
class Thing(Node):
    """One wording of a thing, a keyword, a skill or a group. Equal wordings have the same noun and details."""

    noun: str  # In the singular.
    details: frozenset[str] = frozenset()
    is_plural: bool = False
    kind: Literal["thing", "keyword", "skill", "standing", "group"] = "thing"
    bonus: tuple[str, int] | None = None  # "A sword (COMBAT +1)".
    name: str = field(default="", compare=False)
    determiner: str = field(default="", compare=False)
    text: str = field(default="", compare=False)
    is_marked: bool = field(
        default=False, compare=False
    )  # By capitals or bold type, as the book's things are.


@dataclass(frozen=True, slots=True)
class Dice(Node):
    count: int
    sides: int = 6
    lowest: int = 1
    keep: int = 0  # 1 keeps the highest, and -1 the lowest.


@dataclass(frozen=True, slots=True)
class Ref(Node):
    """Something that only the section can supply, such as ROLL, IT or PRICE."""

    name: str


@dataclass(frozen=True, slots=True)
class Local(Node):
    name: str


@dataclass(frozen=True, slots=True)
class Op(Node):
    op: str
    left: Value
    right: Value


@dataclass(frozen=True, slots=True)
class Not(Node):
    test: Value


@dataclass(frozen=True, slots=True)
class Cond(Node):
    test: Value
    yes: Value
    no: Value


@dataclass(frozen=True, slots=True)
class Call(Node):
    """Of a built-in function, or one of the system's. As a step, its value is not used."""

    name: str
    arguments: tuple[Value, ...] = ()
    named: tuple[tuple[str, Value], ...] = ()


@dataclass(frozen=True, slots=True)
class Has(Node):
    thing: Value
    # One that is used is needed only if the book gives it, and even then perhaps not if another is "at hand".
    how: Literal["has", "can", "had", "uses", "at hand"] = "has"


@dataclass(frozen=True, slots=True)
class Wish(Node):
    """The reader's own decision. With no text, it is a bare "may"."""

    text: str = field(default="", compare=False)
    steps: tuple[Node, ...] = ()  # What the deed itself does: "if you pay 3 gold".
    is_forced: bool = False  # No decision after all, but only those steps: "if you can pay".


@dataclass(frozen=True, slots=True)
class Outcome(Node):
    """How the section's fight ends, and the terms on which it can end so."""

    name: str
    terms: tuple[Node, ...] = ()


@dataclass(frozen=True, slots=True)
class Unknown(Node):
    """A condition that was not understood."""


@dataclass(frozen=True, slots=True)
class Written(Node):
    """The author's own rule text, as a value or a step. It is passed on, and never looked into."""

    source: str


@dataclass(frozen=True, slots=True)
class Ware(Node):
    """So many of a thing or a score, as it is found, offered or lost."""

    what: Value
    count: Value = 1
    price: Value = None
    fetches: Value = None
    perks: tuple[Node, ...] = ()  # Steps that come with having it.
    face: Value = None  # The roll that finds it, in a numbered list.


# Steps that shape a sentence. The section pass uses them up.


@dataclass(frozen=True, slots=True)
class If(Node):
    """Governs what follows. One that is `weak` does not reach into the next sentence's effects."""

    test: Value
    reach: Literal["sentence", "weak", "paragraph"] = "sentence"


@dataclass(frozen=True, slots=True)
class Provided(Node):
    """Governs what stands just before it or, if it `is_late`, the last sentence's link."""

    test: Value
    is_late: bool = False


@dataclass(frozen=True, slots=True)
class Turn(Node):
    """A word on which the sentence turns."""

    word: Literal[
        "else",
        "not",
        "so",
        "or",
        "may",
        "anyway",
        "exception",
        "read on",
        "once",
        "instead",
        "rather",
        "pause",
    ]


@dataclass(frozen=True, slots=True)
class Go(Node):
    link: int  # Its position among the sentence's links.


@dataclass(frozen=True, slots=True)
class Found(Node):
    """Wares that lie there, or are handed over, or (`named`) that later words may point back to."""

    wares: tuple[Ware, ...]
    how: Literal["seen", "found", "given", "named", "listed"] = "found"


@dataclass(frozen=True, slots=True)
class Take(Node):
    wares: tuple[Ware, ...]  # IT and LIST stand for what was found.
    most: int = 0  # 0 is all of them.
    how: Literal["take", "told", "note", "buy"] = "take"  # One that is `told` may be only story.
    is_optional: bool = False  # Though no "may" says so.


@dataclass(frozen=True, slots=True)
class Price(Node):
    amount: Value
    money: Value


@dataclass(frozen=True, slots=True)
class Instead(Node):
    """Another amount for the last change of score, which LAST stands for."""

    amount: Value
    score: Value = None


@dataclass(frozen=True, slots=True)
class Roll(Node):
    value: Value
    passes: Value = None  # The test of ROLL that is a success.
    whose: Literal["ROLL", "FOE_ROLL"] = "ROLL"


@dataclass(frozen=True, slots=True)
class Adjust(Node):
    """The roll's new value, in terms of ROLL; or, if `again`, the dice are thrown anew."""

    value: Value = None
    again: bool = False


@dataclass(frozen=True, slots=True)
class Check(Node):
    """A test that is passed or failed, with no total to look at."""

    name: str
    test: Value


@dataclass(frozen=True, slots=True)
class Foe(Node):
    name: str
    scores: tuple[tuple[str, int], ...]


@dataclass(frozen=True, slots=True)
class Parameter(Node):
    """One of a foe's scores, which `--set` can change."""

    foe: Foe
    score: str


@dataclass(frozen=True, slots=True)
class Attempt(Node):
    """A roll against a score, made as the book's system says."""

    score: Value
    difficulty: Value
    is_own: bool = False  # In the book's own words, so that no usual test can stand in.


@dataclass(frozen=True, slots=True)
class Term(Node):
    """A change to the section's fight: an argument of the system's `fight`."""

    name: str
    value: Value = True


@dataclass(frozen=True, slots=True)
class Perk(Node):
    """What the thing just named does: on getting it or, if `used`, whenever the reader uses it up."""

    steps: tuple[Node, ...]
    used: bool = False
    thing: Value = None


@dataclass(frozen=True, slots=True)
class Fact(Node):
    """Something that the introduction teaches. `systems/facts.py` lists the kinds."""

    kind: str
    subject: Value = None
    value: Any = None


# Steps that become statements.


@dataclass(frozen=True, slots=True)
class Change(Node):
    """Of a score, or of how many of a thing are held."""

    what: Value
    by: Value
    is_paid: bool = False  # It cannot be done without the means.
    is_told: bool = False  # Only narrated, so it means nothing of a thing that the book never gives.


@dataclass(frozen=True, slots=True)
class Set(Node):
    what: Value
    to: Value


@dataclass(frozen=True, slots=True)
class Serves(Node):
    thing: Value
    use: Value


@dataclass(frozen=True, slots=True)
class End(Node):
    outcome: Literal["win", "lose"]


@dataclass(frozen=True, slots=True)
class When(Node):
    test: Value
    steps: tuple[Node, ...]
    otherwise: tuple[Node, ...] = ()
    repeats: bool = False


@dataclass(frozen=True, slots=True)
class Case(Node):
    label: str
    steps: tuple[Node, ...] = ()
    test: Value = True


@dataclass(frozen=True, slots=True)
class Choose(Node):
    cases: tuple[Case, ...]


@dataclass(frozen=True, slots=True)
class Shop(Node):
    wares: tuple[Ware, ...]
    money: Value


@dataclass(frozen=True, slots=True)
class Unread(Node):
    """It may change what it names in any way; anything, if it names nothing."""

    names: tuple[Value, ...] = ()


UNKNOWN = Unknown()
ROLL, IT, LIST, PRICE, LAST, PASSED = map(Ref, ("ROLL", "IT", "LIST", "PRICE", "LAST", "PASSED"))
OPPOSITE = {"<=": ">", ">=": "<", "==": "!=", "!=": "==", "<": ">=", ">": "<="}
_WORKED_OUT: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda left, right: left // (right or 1),
    "%": lambda left, right: left % (right or 1),
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_LEAVES = (Score, Thing, Dice, Ref, Local, Written, Foe)
Kind = TypeVar("Kind", bound=Node)
Tree = TypeVar("Tree")


def op(sign: str, left: Value, right: Value) -> Value:
    """With whatever is already known worked out."""
    if sign in ("and", "or"):
        decides = sign == "or"
        if left is decides or right is decides:
            return decides
        if left is None or isinstance(left, bool) or left == right:
            return left if right is None else right
        return left if right is None or isinstance(right, bool) else Op(sign, left, right)
    if isinstance(left, int) and isinstance(right, int):
        return _WORKED_OUT[sign](left, right)
    if sign in "+-" and right in (0, None):
        return left
    if sign == "+" and left == 0:
        return right
    if sign == "+" and isinstance(right, int) and right < 0:
        return Op("-", left, -right)
    if sign == "+" and isinstance(right, Op) and right.op == "-" and right.left == 0:
        return Op("-", left, right.right)
    if sign == "-" and left == 0 and isinstance(right, Op) and right.op == "-" and right.left == 0:
        return right.right
    return Op(sign, left, right)


def is_bare_wish(test: Value) -> bool:
    return isinstance(test, Wish) and not test.text


def all_of(*tests: Value) -> Value:
    whole: Value = True
    for test in dict.fromkeys(tests):
        whole = op("and", whole, test)
    return whole


def any_of(*tests: Value) -> Value:
    whole: Value = False
    for test in dict.fromkeys(tests):
        whole = op("or", whole, test)
    return whole


def negated(test: Value) -> Value:
    match test:
        case int():
            return not test
        case Not(inner):
            return inner
        case Unknown():
            return test
        case Op(sign, left, right) if sign in OPPOSITE:
            return Op(OPPOSITE[sign], left, right)
    return Not(test)


def cond(test: Value, yes: Value, no: Value) -> Value:
    return (yes if test else no) if isinstance(test, int) else yes if yes == no else Cond(test, yes, no)


def _parts_of(kind: type[Node]) -> Callable[[Node], object] | None:
    """Gives its one field, or a tuple of them."""
    return None if kind in _LEAVES or not kind.__match_args__ else operator.attrgetter(*kind.__match_args__)


_PLAIN = frozenset({bool, int, str, type(None)})
_PARTS: dict[type, Callable[[Node], object] | None] = {}


def walk(tree: object) -> Iterator[Node]:
    stack = [tree]
    while stack:
        one = stack.pop()
        if isinstance(one, Node):
            yield one
            kind = type(one)
            if parts := _PARTS[kind] if kind in _PARTS else _PARTS.setdefault(kind, _parts_of(kind)):
                stack.append(parts(one))
        elif isinstance(one, (tuple, list)):
            stack += reversed(one)


def found_in(tree: object, kind: type[Kind]) -> list[Kind]:
    return [one for one in walk(tree) if isinstance(one, kind)]


def rewritten(tree: Tree, change: Callable[[Node], Any]) -> Tree:
    """From the leaves up. `change` gives back what it does not change."""
    new: Any = tree
    if type(tree) in _PLAIN:
        return tree
    if isinstance(tree, tuple):
        new = tuple([rewritten(one, change) for one in tree])
    elif isinstance(tree, Node):
        if isinstance(tree, Op):
            new = op(tree.op, rewritten(tree.left, change), rewritten(tree.right, change))
        elif isinstance(tree, Not):
            new = negated(rewritten(tree.test, change))
        elif isinstance(tree, Cond):
            new = cond(*rewritten((tree.test, tree.yes, tree.no), change))
        elif not isinstance(tree, _LEAVES):
            new = type(tree)(*[rewritten(getattr(tree, name), change) for name in tree.__match_args__])
        if isinstance(new, Node):
            new = change(new)
    return new  # type: ignore[no-any-return]


def with_value(tree: Tree, ref: Node, value: Value) -> Tree:
    return rewritten(tree, lambda one: value if one == ref else one)
