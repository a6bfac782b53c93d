"""The real server. On SIGUSR1 it prints its longest turn since it was last asked.

A turn is all that the event loop does between two looks at its sockets. It is measured in the
CPU time of the loop's thread, so that a busy driver on the same machine does not count.
"""

import runpy
import selectors
import signal
import time

longest = began = 0.0
select = selectors.DefaultSelector.select


def timed_select(selector, timeout):
    global longest, began
    longest = max(longest, time.thread_time() - began)
    ready = select(selector, timeout)
    began = time.thread_time()
    return ready


def report(*_):
    global longest
    print(f"longest turn: {1000 * longest:.2f} ms", flush=True)
    longest = 0.0


if __name__ == "__main__":
    selectors.DefaultSelector.select = timed_select
    signal.signal(signal.SIGUSR1, report)
    runpy.run_module("maumau_server", run_name="__main__")
