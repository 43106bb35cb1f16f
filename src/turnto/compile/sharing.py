"""The points at which a series tells the compiler what its other books hold."""

from turnto.compile.lower.context import Context, Names
from turnto.program.program import Program

BROUGHT = "Mark whatever you bring with you from other books."


class Sharing:
    """A book that stands alone shares nothing."""

    wants_only_names = False  # Then one pass is enough, though it may leave things out of "everything".

    def names(self, own: Names) -> Names:
        return own

    def before_setup(self, c: Context) -> None:
        pass

    def after_setup(self, c: Context) -> None:
        pass

    def finished(self, program: Program, c: Context) -> Program:
        """A series works out the ranges of all its books together."""
        return program


ALONE = Sharing()
