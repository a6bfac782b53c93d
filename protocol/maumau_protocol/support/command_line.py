"""The manners that both command lines share."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar

from .computer import forgive_encoding

Number = TypeVar("Number", int, float)

DONE, FAILED, WRONG_USAGE = 0, 1, 2


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One sentence, without the usage text."""
        self.exit(WRONG_USAGE, f"{self.prog}: {message} (see --help).\n")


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
    """Neither Ctrl-C nor a reader that stops early, such as `head`, gets a traceback."""
    forgive_encoding()
    try:
        code = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return FAILED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    return code
