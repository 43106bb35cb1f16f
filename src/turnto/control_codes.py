"""Keep a book's text from controlling the terminal that shows it."""

import re

# Escape codes and changes of writing direction: a book's text must not steer the terminal.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _CONTROLS.sub(" ", text)
