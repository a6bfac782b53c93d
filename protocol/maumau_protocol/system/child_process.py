"""Starting a module of ours as a child process that cannot outlive its parent.

The parent holds the child's standard input open. However the parent ends, the system closes
that pipe, and the child takes it as the signal to stop.
"""

import os
import subprocess
import sys
from typing import Any

from .computer import zipapp


def command(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]


def spawn_options() -> dict[str, Any]:
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    if archive := zipapp():
        environment["PYTHONPATH"] = str(archive)
    options: dict[str, Any] = {"env": environment, "stdin": subprocess.PIPE}
    # Apart from the terminal, so that Ctrl-C is the parent's to handle.
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        options["start_new_session"] = True
    return options | {"stdout": subprocess.PIPE}
