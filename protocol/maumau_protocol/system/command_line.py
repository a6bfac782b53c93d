"""The manners that both command lines share."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar

from .release import RELEASE

Number = TypeVar("Number", int, float)

DONE, FAILED, WRONG_USAGE = 0, 1, 2


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One sentence, without the usage text."""
        self.exit(WRONG_USAGE, f"{self.prog}: {message} (see --help).\n")

    def add_version(self, about: str = "print the version") -> None:
        self.add_argument("--version", action="version", version=f"%(prog)s {RELEASE}", help=about)


def number(kind: Callable[[str], Number], low: Number, high: Number) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        try:
            if low <= (value := kind(text.replace(",", "."))) <= high:
                return value
        except ValueError:
            pass
        whole = "whole " if kind is int else ""
        raise argparse.ArgumentTypeError(f"{text!a} is not a {whole}number from {low} to {high}")

    return parse


def folder(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111  (Path's own raises on an unknown user)


def run_command(command: Callable[[], int]) -> int:
    """No traceback for Ctrl-C, nor for output that is closed, full or no longer read."""
    _prepare_streams()
    try:
        try:
            return command()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return FAILED
    except OSError as error:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return DONE
        where = f" ({error.filename})" if error.filename else ""
        with suppress(OSError):
            print(f"Stopped: {error.strerror or error}{where}.", file=sys.stderr, flush=True)
            return FAILED
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # The window has been closed.
        return FAILED


def _prepare_streams() -> None:
    # In this order, so that each closed stream's number is taken before a socket can get it.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # "?" for a character that it cannot hold.


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)
