"""Loaded by the Windows Python of .ci/windows at every start. Real Windows needs none of it."""

import _winapi
import ctypes
import os
import site
from ctypes import wintypes

# Each run installs the game in a folder of its own, so that runs can overlap.
if installed := os.environ.get("WINE_PACKAGES"):
    site.addsitedir(installed)

del _winapi.CopyFile2  # Wine 8 lacks it, and `shutil` has another way.

_kernel32 = ctypes.windll.kernel32
_set_console_mode = _kernel32.SetConsoleMode
_read_console_input = _kernel32.ReadConsoleInputW

_VT_OUTPUT, _VT_INPUT = 0x5, 0x200
_KEY_EVENT, _ESCAPE = 1, 0x1B


def _refuse_vt_modes(handle, mode):
    """Wine accepts them and then ignores them. An old Windows console says no."""
    number = getattr(mode, "value", mode)
    return 0 if number == _VT_OUTPUT or number & _VT_INPUT else _set_console_mode(handle, mode)


def _read_with_escape(handle, records, length, read):
    """Wine reports the Esc key without its character."""
    done = _read_console_input(handle, records, length, read)
    count = ctypes.cast(read, ctypes.POINTER(wintypes.DWORD))[0]
    # An INPUT_RECORD is ten words: its type is the first, the key the sixth, the character the 8th.
    for record in ctypes.cast(records, ctypes.POINTER(wintypes.WORD * 10))[:count]:
        if (record[0], record[5], record[7]) == (_KEY_EVENT, _ESCAPE, 0):
            record[7] = _ESCAPE
    return done


_kernel32.SetConsoleMode = _refuse_vt_modes
_kernel32.ReadConsoleInputW = _read_with_escape
