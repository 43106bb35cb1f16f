"""Every built-in function, by its name."""

from turnto.compile.belongings import BELONGINGS
from turnto.compile.calls import Builtin
from turnto.compile.choices import choose
from turnto.compile.declarations import CHARACTERS
from turnto.compile.library import LIBRARY
from turnto.compile.luck import LUCK
from turnto.compile.showing import SHOWING
from turnto.compile.travel import TRAVEL
from turnto.compile.unread import unread_condition

BUILTINS: dict[str, Builtin] = {
    **BELONGINGS,
    **CHARACTERS,
    **LIBRARY,
    **LUCK,
    **SHOWING,
    **TRAVEL,
    "choose": choose,
    "unread": unread_condition,
}
