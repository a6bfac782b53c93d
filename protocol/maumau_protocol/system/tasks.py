"""Background tasks that cannot die unseen."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def start_task(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """For a task that nobody awaits. If it raises, the loop's exception handler hears at once.

    asyncio would report that only when the task is collected, which may be never.
    """
    task = asyncio.create_task(work)
    task.add_done_callback(_report_failure)
    return task


def _report_failure(task: asyncio.Task[Any]) -> None:
    if not task.cancelled() and (error := task.exception()):
        context = {"message": "A bug stopped a background task.", "exception": error, "task": task}
        task.get_loop().call_exception_handler(context)
