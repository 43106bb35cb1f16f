"""A manuscript's bytes, and the only door to the files beside it."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from turnto.errors import BookError
from turnto.manuscript.text import Picture, Place


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    content: bytes
    encoding: str | None = None  # As the author gave it; otherwise it is detected.

    def text(self) -> str:
        """With every line ending made a newline, and no byte order mark."""
        import chardet

        encoding = self.encoding or chardet.detect(self.content, max_bytes=len(self.content) or 1)["encoding"]
        if encoding is None:
            raise BookError(f"{self.path} does not hold text. If it does, name its encoding with --encoding.")
        try:
            text = self.content.decode(encoding)
        except LookupError:
            raise BookError(f'There is no encoding called "{encoding}". Try utf-8 or cp1252.') from None
        except UnicodeError:
            raise BookError(
                f"{self.path} cannot be read as {encoding}. Name its encoding with --encoding, or save it as UTF-8."
            ) from None
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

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
        path = self.beside(unquote(link)) if media_type.startswith("image/") else None
        try:
            content = path.read_bytes() if path else b""
        except OSError:
            content = b""
        return Picture(content, media_type, description, place or Place())


def open_source(path: Path, encoding: str | None = None) -> Source:
    try:
        return Source(path, path.read_bytes(), encoding)
    except FileNotFoundError:
        raise BookError(f"There is no file called {path}.") from None
    except OSError as error:
        raise BookError(f"{path} could not be opened: {error.strerror or error}.") from error
