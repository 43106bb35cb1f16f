"""The one exception that callers need to catch."""


class BookError(Exception):
    """Input that cannot be used. The message is for the author, and names the cause and its place."""
