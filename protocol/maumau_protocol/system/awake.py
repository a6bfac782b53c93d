"""Keeping the computer awake. Where the system offers no way, nothing happens."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .computer import child_options

if sys.platform == "win32":
    import ctypes

    _CONTINUOUS, _SYSTEM_REQUIRED, _DISPLAY_REQUIRED = 0x80000000, 1, 2

    @contextmanager
    def staying_awake(screen: bool = False) -> Iterator[None]:
        """With `screen`, the display stays on too."""
        set_state = ctypes.windll.kernel32.SetThreadExecutionState
        wanted = _SYSTEM_REQUIRED | (_DISPLAY_REQUIRED if screen else 0)
        set_state(ctypes.c_uint32(_CONTINUOUS | wanted))
        try:
            yield
        finally:
            set_state(ctypes.c_uint32(_CONTINUOUS))

else:

    def _commands(screen: bool) -> list[list[str]]:
        """Programs that hold off sleep for as long as the command after them runs."""
        if sys.platform == "darwin":
            return [["caffeinate", "-di" if screen else "-i"]]
        system = ["systemd-inhibit", "--what=idle:sleep", "--who=Mau-Mau", "--why=A game is on"]
        # GNOME blanks the screen whatever systemd is told.
        desktop = ["gnome-session-inhibit", "--inhibit", "idle", "--reason", "Mau-Mau's wall"]
        return [system, desktop] if screen else [system]

    @contextmanager
    def staying_awake(screen: bool = False) -> Iterator[None]:
        """With `screen`, the display stays on too."""
        # `cat` ends when its input closes, so even a crash of ours lets the computer sleep again.
        options = child_options()
        options.update(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        children = []
        for command in _commands(screen):
            with suppress(OSError):
                children.append(subprocess.Popen([*command, "cat"], **options))
        try:
            yield
        finally:
            for child in children:
                with suppress(subprocess.TimeoutExpired):
                    child.communicate(timeout=1)
