"""Read a book: its file, its further files, its kits and its answers."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from turnto.errors import BookError
from turnto.manuscript.manuscript import Kit, Manuscript
from turnto.manuscript.text import Block, Paragraph, Picture, Rules, Table
from turnto.read.answers import answers_path, read_answers
from turnto.read.answers_renumbered import followed
from turnto.read.document.document import Document, Heading
from turnto.read.document.front_matter import names_in
from turnto.read.formats.choose_reader import read_document
from turnto.read.sections.structure import manuscript_of
from turnto.read.source.bundled import bundled_games, bundled_kits
from turnto.read.source.files import Source, open_source


def read_manuscript(
    source: str | Path,
    *,
    language: str | None = None,
    encoding: str | None = None,
    answers: Path | None = None,
) -> Manuscript:
    """`source` is a file, or the name of a bundled game."""
    path = _locate(source)
    document = read_document(path, encoding)
    if answers and not answers.is_file():
        raise BookError(f"There is no answers file called {answers}.")
    folder = Source(path, b"")
    included = _included(folder, document)
    for name, file in included.items():
        more = _markdown(file, name, encoding)
        document = replace(
            document, parts=document.parts + more.parts, omissions=document.omissions + more.omissions
        )
    kits: dict[str, tuple[Kit, Path]] = {}
    _gather_kits(folder, names_in(document.front_matter, "use"), kits, ())
    given = read_answers(answers or answers_path(path))
    manuscript = manuscript_of(document, path, language, given)
    given = followed(given, manuscript.named)
    if given.start != manuscript.answers.start:
        manuscript = manuscript_of(document, path, language, given)
    manuscript = replace(manuscript, answers=given)
    own_kits = [file for _, file in kits.values() if file.name.endswith(".kit.md")]
    return replace(
        manuscript, kits=tuple(kit for kit, _ in kits.values()), other_files=(*included.values(), *own_kits)
    )


def _locate(source: str | Path) -> Path:
    path = Path(source)
    try:
        is_file = path.is_file()
    except OSError as error:
        raise BookError(f"{path} could not be opened: {error.strerror or error}.") from error
    return path if is_file else bundled_games().get(str(source), path)


def _markdown(path: Path, name: str, encoding: str | None = None) -> Document:
    from turnto.read.formats.markdown import parse_markdown

    source = open_source(path, encoding)
    return parse_markdown(source.text() if source.content else "", source, name)


def _included(book: Source, document: Document) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name in names_in(document.front_matter, "include"):
        path = book.beside(name)
        if path is None:
            raise BookError(f'{book.path} includes "{name}", but there is no such file within its folder.')
        if path == book.path.resolve() or path in files.values():
            raise BookError(f'{book.path} includes "{name}", which is already part of the book.')
        files[name] = path
    return files


def _gather_kits(
    book: Source, names: tuple[str, ...], kits: dict[str, tuple[Kit, Path]], users: tuple[str, ...]
) -> None:
    for name in names:
        if name in users:
            raise BookError(
                f"{book.path}: kits cannot use each other in a circle: {' uses '.join((*users, name))}."
            )
        if name in kits:
            continue
        path = book.beside(f"{name}.kit.md") or bundled_kits().get(name)
        if path is None:
            raise BookError(
                f'{book.path} uses the kit "{name}", but there is no {name}.kit.md in its folder. '
                f"The kits that come with turnto are: {', '.join(bundled_kits())}."
            )
        document = _markdown(path, f"{name}.kit.md" if path.name.endswith(".kit.md") else f"kits/{path.name}")
        _gather_kits(book, names_in(document.front_matter, "use"), kits, (*users, name))
        body: list[Block] = []
        for part in document.parts:
            if isinstance(part, Heading):
                body.append(replace(part.paragraph, kind="heading"))
            elif isinstance(part, Paragraph | Table | Picture | Rules):
                body.append(part)
        kits[name] = Kit(name, tuple(body)), path


@cache
def bundled_kit(name: str) -> Kit:
    """For a book whose sentences need a kit that it does not name."""
    kits: dict[str, tuple[Kit, Path]] = {}
    _gather_kits(Source(bundled_kits()[name], b""), (name,), kits, ())
    return kits[name][0]
