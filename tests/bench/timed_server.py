"""The real server. On SIGUSR1 it prints its longest turn since it was last asked.

A turn is all that the event loop does between two looks at its sockets. Its time on the clock
includes the sync, and its CPU time leaves out whatever else the machine was doing.
"""

import runpy
import selectors
import signal
import time

CLOCKS = time.perf_counter, time.thread_time
longest, began = [0.0, 0.0], [clock() for clock in CLOCKS]
select = selectors.DefaultSelector.select


def timed_select(selector, timeout):
    longest[:] = map(max, longest, [now() - then for now, then in zip(CLOCKS, began, strict=True)])
    ready = select(selector, timeout)
    began[:] = [clock() for clock in CLOCKS]
    return ready


def report(*_):
    print("longest turn:", *(1000 * seconds for seconds in longest), flush=True)
    longest[:] = 0.0, 0.0


selectors.DefaultSelector.select = timed_select
signal.signal(signal.SIGUSR1, report)
runpy.run_module("maumau_server", run_name="__main__")
