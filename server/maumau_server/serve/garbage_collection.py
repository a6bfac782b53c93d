"""Running the garbage collector only when memory has grown, and if possible in a calm moment.

Play makes hardly any cycles, yet Python keeps looking for them among the tables' logs: with 2,000
players for several milliseconds every second, and now and then for up to a hundred.
"""

import asyncio
import gc
import sys
import time

_GROWTH = 1.5
_GROWTH_WHEN_BUSY = 4
_BUSY_SHARE = 0.1  # Of one core.
_LOOK_SECONDS = 2


async def collect_rarely() -> None:
    """Until it is cancelled."""
    gc.freeze()  # The code need never be looked at again.
    gc.disable()
    try:
        size = sys.getallocatedblocks()
        while True:
            cpu = time.thread_time()
            await asyncio.sleep(_LOOK_SECONDS)
            busy = time.thread_time() - cpu > _BUSY_SHARE * _LOOK_SECONDS
            if sys.getallocatedblocks() >= size * (_GROWTH_WHEN_BUSY if busy else _GROWTH):
                gc.collect()
                size = sys.getallocatedblocks()
    finally:
        gc.unfreeze()
        gc.enable()
