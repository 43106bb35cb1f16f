"""The source stays easy to find one's way in."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src"


def test_no_folder_of_source_holds_more_than_twenty_files():
    files = (path for path in SOURCE.rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts)
    counts = Counter(path.parent.relative_to(SOURCE).as_posix() for path in files)
    assert {folder: count for folder, count in counts.items() if count > 20} == {}


def imported_by(path):
    """Those inside functions, and those for types alone, too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_modules_import_each_other_in_a_circle():
    imports = {
        ".".join(path.relative_to(SOURCE).with_suffix("").parts): set(imported_by(path))
        for path in SOURCE.rglob("*.py")
    }
    assert "turnto.api.check" in imports["turnto.cli.commands.check"]
    TopologicalSorter(imports).prepare()  # Its CycleError names the circle.
