"""Open the studio, first installing turnto from the folder above this one if that has not been done."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


def home() -> Path:
    """Not in the project's folder, which may be synced, read-only or thrown away."""
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"], "turnto")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/turnto"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "turnto")


def edition() -> str:
    """It changes with turnto's files and with Python, and either calls for a new installation."""
    digest = hashlib.sha256(f"{sys.version_info[:2]} {sys.base_prefix}".encode())
    for path in (PROJECT / "pyproject.toml", *sorted((PROJECT / "src").rglob("*"))):
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith("."):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def installed_python() -> Path:
    folder = home() / "studio"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    receipt, wanted = folder / "edition.txt", edition()
    if not (python.exists() and receipt.is_file() and receipt.read_text() == wanted):
        print(f"Installing turnto in {folder}.")
        print("This is done once. It needs the internet, and takes a few minutes.", flush=True)
        venv.create(folder, clear=True, with_pip=True, symlinks=sys.platform != "win32")
        subprocess.run([python, "-m", "pip", "install", "--disable-pip-version-check", PROJECT], check=True)
        # Last, so that an installation that was cut short is begun again.
        receipt.write_text(wanted)
    return python


def main() -> int:
    if not (PROJECT / "pyproject.toml").is_file():
        sys.exit("Keep this launcher in the folder that it came in. A shortcut to it can go anywhere.")
    try:
        # -P, so that no file beside a manuscript is taken for a part of the program.
        return subprocess.call([installed_python(), "-P", "-m", "turnto", "studio", *sys.argv[1:]])
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"turnto could not be installed ({error}). Check the internet connection, and try again.")
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
