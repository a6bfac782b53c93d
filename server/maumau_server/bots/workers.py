"""Worker processes in which `hard` bots think, so that the event loop never waits for one.

Run as a module, this is such a worker. A table waits for a question's `seconds` at most, and
then moves by rule of thumb.
"""

import asyncio
import logging
import os
import pickle
import random
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from maumau_protocol.system.computer import child_command, child_options
from maumau_protocol.system.tasks import start_task

from ..game.ruleset import Action
from ..outbox import Question
from .normal import choose_normal
from .search import choose_hard

THINK_SECONDS = 0.5
_LEAST_SECONDS = 0.005
_SHARE_OF_WAIT = 0.9  # The rest is for the answer to get back.
_MAX_WORKERS = 4

log = logging.getLogger(__name__)


class BotWorkers:
    def __init__(self, answer: Callable[[Question, Action], None]) -> None:
        self._answer = answer
        self._waiting: deque[tuple[float, Question]] = deque()
        self._workers: set[asyncio.Task[None]] = set()
        self._idle = 0
        self._work_came = asyncio.Event()
        self._max_workers = max(1, min(_MAX_WORKERS, (os.cpu_count() or 1) - 1))

    def ask(self, question: Question) -> None:
        if not self._max_workers:
            asyncio.get_running_loop().call_soon(self._answer_as_normal_bot, question)
            return
        self._waiting.append((time.monotonic() + _SHARE_OF_WAIT * question.seconds, question))
        self._work_came.set()
        if not self._idle and len(self._workers) < self._max_workers:
            worker = start_task(self._run_worker())
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)

    def _answer_as_normal_bot(self, question: Question) -> None:
        self._answer(question, choose_normal(question.view))

    async def stop(self) -> None:
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)

    async def _next(self) -> tuple[Question, float]:
        """Wait for a question. Returns it with its fair share of the time left, in seconds."""
        while True:
            while not self._waiting:
                self._work_came.clear()
                self._idle += 1
                await self._work_came.wait()
                self._idle -= 1
            due, question = self._waiting.popleft()
            if (left := due - time.monotonic()) > _LEAST_SECONDS:
                share = left / (1 + len(self._waiting) / self._max_workers)
                return question, min(THINK_SECONDS, share)

    async def _run_worker(self) -> None:
        try:
            process = await asyncio.create_subprocess_exec(
                *child_command(__name__), **child_options()
            )
        except OSError as error:
            log.warning("Hard bots will play like normal ones: no worker starts (%s).", error)
            self._max_workers = 0
            while self._waiting:
                self._answer_as_normal_bot(self._waiting.popleft()[1])
            return
        assert process.stdin and process.stdout
        try:
            with suppress(EOFError, OSError):  # It died. The next question starts another.
                while True:
                    question, seconds = await self._next()
                    process.stdin.write(pickle.dumps((question.view, seconds)))
                    size = int.from_bytes(await process.stdout.readexactly(4), "big")
                    self._answer(question, pickle.loads(await process.stdout.readexactly(size)))
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def _work() -> None:
    if sys.platform != "win32":
        os.nice(10)
    rng = random.Random()
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # The server has gone.
        while True:
            view, seconds = pickle.load(sys.stdin.buffer)
            answer = pickle.dumps(choose_hard(view, rng, time.monotonic() + seconds))
            os.write(sys.stdout.fileno(), len(answer).to_bytes(4, "big") + answer)


if __name__ == "__main__":
    _work()
