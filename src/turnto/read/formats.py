"""Choose the reader for a file."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from turnto.errors import BookError
from turnto.read.document import Document
from turnto.read.source import Source, open_source

_BY_SUFFIX = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".docx": "word",
    ".odt": "odt",
    ".rtf": "rtf",
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
    ".epub": "epub",
    ".xml": "aon",
    ".twee": "twine",
    ".tw": "twine",
}


def read_document(path: Path, encoding: str | None = None) -> Document:
    source = open_source(path, encoding)
    if not source.content.strip():
        raise BookError(f"{path} is empty.")
    name = _format_of(source)
    # Imported only now, so that no book pays for another format's libraries.
    reader: Callable[[Source], Document] = getattr(import_module(f"turnto.read.{name}"), f"read_{name}")
    return reader(source)


def _format_of(source: Source) -> str:
    if source.content.startswith(b"%PDF-"):
        return "pdf"
    if source.content.startswith(b"{\\rtf"):
        return "rtf"
    return _BY_SUFFIX.get(source.path.suffix.lower(), "text")
