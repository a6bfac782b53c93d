"""A process's CPU time and memory, from Linux's /proc."""

import re
from pathlib import Path


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def resident_kib(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def p99(values):
    return sorted(values)[int(0.99 * len(values))]
