"""How both programs start and end: flags, exit codes, output streams and the asyncio loop."""

import argparse
import asyncio
import errno
import io
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

Number = TypeVar("Number", int, float)
T = TypeVar("T")

RELEASE = "2.1.0"  # maumau.pyz has no package metadata to read it from.
DONE, FAILED, WRONG_USAGE = 0, 1, 2
_NETNAME_DELETED = 64  # How Windows reports a reset during accept.
# On Windows, keys are awaited in the same pool of threads that looks up host names. A redial starts
# a few look-ups a second, which must not fill it however slow they are. Threads start on demand.
_MOST_THREADS = 256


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
        # Python also reports every Windows error that it does not know as EINVAL, but those come
        # with their own number. A write to a closed pipe has none.
        return error.filename is None and getattr(error, "winerror", None) is None
    return isinstance(error, BrokenPipeError)


def run_loop(main: Coroutine[Any, Any, T]) -> T:
    """As `asyncio.run`, but a connection that the other side resets gets no traceback."""
    with asyncio.Runner() as runner:
        runner.get_loop().set_exception_handler(_report)
        runner.get_loop().set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
        if sys.platform == "win32":
            # Ctrl-C wakes the loop through a socket. If that is busy, the loop is waking anyway.
            signal.set_wakeup_fd(signal.set_wakeup_fd(-1), warn_on_full_buffer=False)
        return runner.run(main)


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # On Windows these escape from asyncio's own callbacks, where no caller can catch them.
    error = context.get("exception")
    reset = isinstance(error, ConnectionResetError | ConnectionAbortedError)
    if not reset and getattr(error, "winerror", None) != _NETNAME_DELETED:
        loop.default_exception_handler(context)
