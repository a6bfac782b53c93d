"""The files that commands read."""

import sys

from maumau_protocol.system.command_line import folder
from maumau_protocol.system.files import decode, line_of


class InputError(Exception):
    """A flag or a file is wrong. The message names the cause."""


def read_text(name: str) -> str:
    """The file's text with plain line ends. "-" is standard input."""
    try:
        return decode(sys.stdin.buffer.read() if name == "-" else folder(name).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        where = f"{name}, line {line_of(error)}"
        raise InputError(f"{where}: this is not UTF-8 text. Save the file as UTF-8.") from None
