"""Text files as editors and shells on any system save them."""

import json


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, -16 or -32, to text with plain line ends."""
    text = data.decode(json.detect_encoding(data), errors)
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    # Files that were joined together have a byte order mark in the middle.
    return text.replace("\ufeff", "")


def line_of(error: UnicodeDecodeError) -> int:
    """The line, from 1, in which `decode` met a bad byte."""
    return decode(error.object[: error.start], "replace").count("\n") + 1
