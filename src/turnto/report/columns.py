"""Line a table up for the terminal."""

from collections.abc import Collection, Sequence

from turnto.control_codes import harmless


def columns(head: Sequence[str], rows: Sequence[Sequence[str]], left: Collection[int] = ()) -> list[str]:
    """Columns are set to the right, but for those in `left`."""
    table = [[harmless(cell) for cell in row] for row in (head, *rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(
            cell.ljust(widths[at]) if at in left else cell.rjust(widths[at]) for at, cell in enumerate(row)
        ).rstrip()
        for row in table
    ]
