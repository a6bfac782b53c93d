"""Reading text files as editors and shells on any system save them."""

import codecs
import sys
from pathlib import Path


class InputError(Exception):
    """A flag or a file is wrong. The message names the cause."""


def read_text(name: str) -> str:
    """The file's text with plain line ends. "-" is standard input."""
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        if b"\0" in data:
            raise InputError(f"{name} is not a text file: save it as UTF-8.") from None
        text = data.decode("cp1252", "replace")  # What older Windows editors write.
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    # Files that were joined together have a byte order mark in the middle.
    return text.replace("\ufeff", "")


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8"
