"""Running the garbage collector only when memory has grown.

Play makes hardly any cycles, yet Python keeps looking for them among the tables' logs: with 2,000
players for several milliseconds every second, and now and then for fifty.
"""

import asyncio
import gc
import sys

_GROWTH = 1.5
_LOOK_SECONDS = 2


async def collect_rarely() -> None:
    """Until it is cancelled."""
    gc.freeze()  # The code need never be looked at again.
    gc.disable()
    try:
        while True:
            limit = _GROWTH * sys.getallocatedblocks()
            await asyncio.sleep(_LOOK_SECONDS)
            while sys.getallocatedblocks() < limit:
                await asyncio.sleep(_LOOK_SECONDS)
            gc.collect()
    finally:
        gc.unfreeze()
        gc.enable()
