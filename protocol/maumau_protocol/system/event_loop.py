"""Running a program's asyncio loop."""

import asyncio
import signal
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_NETNAME_DELETED = 64  # How Windows reports a reset during accept.


def run(main: Coroutine[Any, Any, T]) -> T:
    """As `asyncio.run`, but a connection that the other side resets gets no traceback."""
    with asyncio.Runner() as runner:
        runner.get_loop().set_exception_handler(_report)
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
