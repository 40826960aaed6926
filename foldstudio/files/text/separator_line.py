"""The line `sep=;`, with which a text file names its separator. It counts as the file's row 1."""

import re

_LINE = re.compile(rb'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


def separator_line(start: bytes) -> re.Match[bytes] | None:
    """The line, if the text begins with one. Its group 1 is the separator."""
    return _LINE.match(start)
