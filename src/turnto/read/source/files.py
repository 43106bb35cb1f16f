"""A manuscript's bytes, and the only door to the files beside it."""

import binascii
import mimetypes
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote, unquote_to_bytes

from turnto.errors import BookError
from turnto.files import cause_of
from turnto.manuscript.text import Picture, Place
from turnto.read.source import limits
from turnto.read.source.pictures import picture_of

_COLOUR = re.compile(rb"\x1b\[[0-9;]{0,20}m")  # In text that was copied from a terminal.


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    content: bytes
    encoding: str | None = None  # As the author gave it; otherwise it is detected.

    def text(self) -> str:
        """With every line ending made a newline, and no byte order mark."""
        import chardet

        content = _COLOUR.sub(b"", self.content)
        encoding = self.encoding or chardet.detect(content, max_bytes=len(content) or 1)["encoding"]
        if encoding is None:
            raise BookError(f"{self.path} is not text, nor any other kind of file that turnto reads.")
        try:
            text = content.decode(encoding)
        except LookupError:
            raise BookError(f'There is no encoding called "{encoding}". Try utf-8 or cp1252.') from None
        except UnicodeError:
            raise BookError(
                f"{self.path} cannot be read as {encoding}, so name its encoding with --encoding"
                " or save it as UTF-8."
            ) from None
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        limits.refuse_over(limits.LINES, text.count("\n"), self.path, "lines")
        return text

    def beside(self, name: str) -> Path | None:
        """The file of that name, if there is one within the book's folder."""
        try:
            folder = self.path.parent.resolve()
            # Checked before the disk is asked: on Windows, merely resolving \\host\share reaches the network.
            if Path(name).anchor or name.startswith(("/", "\\")):
                return None
            path = (folder / name.replace("\\", "/")).resolve()
            return path if path.is_relative_to(folder) and path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None

    def picture(self, link: str, description: str = "", place: Place | None = None) -> Picture:
        """Empty if the link leads outside the book's folder, or to no picture."""
        media_type = mimetypes.guess_type(link)[0] or ""
        content = b""
        if link.startswith("data:image/"):
            head, _, data = link.partition(",")
            link, content = "A picture", unquote_to_bytes(data)
            if head.endswith(";base64"):
                content = from_base64(content)
        elif media_type.startswith("image/") and (path := self.beside(unquote(link))):
            with suppress(OSError):
                limits.refuse_over(limits.PICTURE_BYTES, path.stat().st_size, path, "bytes")
                content = path.read_bytes()
        return picture_of(content, media_type, description, place or Place(), f"{link} in {self.path}")


def from_base64(data: bytes | str) -> bytes:
    """Empty if it is damaged."""
    try:
        return binascii.a2b_base64(data)
    except ValueError:
        return b""


def open_source(path: Path, encoding: str | None = None, limit: int = limits.TEXT_BYTES) -> Source:
    with opened(path) as file:
        limits.refuse_over(limit, path.stat().st_size, path, "bytes")
        content = file.read() if path.is_file() else file.read(limit + 1)  # A pipe has no size to ask for.
    limits.refuse_over(limit, len(content), path, "bytes")
    return Source(path, content, encoding)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise BookError(f"There is no file called {path}.") from None
    except OSError as error:
        raise BookError(f"{path} could not be opened: {cause_of(error, path)}") from error
