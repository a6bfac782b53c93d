"""Runs the client on prompt_toolkit's classes for Windows 10, over a stand-in for kernel32.

    python -m tests.support.windows_console [CLIENT FLAG...]

The stand-in turns this pseudo-terminal into a console in VT mode. It shows that the client and
those classes work together, and nothing about a real console's fonts or timing.
With SLOW_LOOKUPS naming a file, each look-up of a host name hangs for as long as that file exists.
"""

import codecs
import ctypes
import importlib
import os
import select
import socket
import sys
import termios
import threading
import time
import tty
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from maumau_client import cli
from maumau_client.fullscreen import frontend
from maumau_client.tui import keyboard, terminal

OFFSET = 100  # A handle is a file descriptor plus this, as 0 is no handle.
LINE_INPUT, TIMEOUT = 0x2, 0x102


def target(pointer):
    return pointer._obj if hasattr(pointer, "_obj") else pointer.contents


class Kernel32:
    def __init__(self):
        self.modes, self.events = {OFFSET: 0x7, OFFSET + 1: 0x3}, {}
        self.cooked = termios.tcgetattr(0)
        self.decoder = codecs.getincrementaldecoder("utf-8")()

    def GetStdHandle(self, which):
        return OFFSET + {-10: 0, -11: 1}[ctypes.c_int32(which.value).value]

    def GetConsoleMode(self, handle, mode):
        target(mode).value = self.modes[handle.value]

    def SetConsoleMode(self, handle, mode):
        self.modes[handle.value] = mode = getattr(mode, "value", mode)
        if handle.value == OFFSET and mode & LINE_INPUT:
            termios.tcsetattr(0, termios.TCSANOW, self.cooked)
        elif handle.value == OFFSET:
            tty.setraw(0, termios.TCSANOW)
        return 1

    def GetConsoleScreenBufferInfo(self, handle, info):
        info, (columns, rows) = target(info), os.get_terminal_size(1)
        info.dwSize.X, info.srWindow.Right, info.srWindow.Bottom = columns, columns - 1, rows - 1
        return 1

    def ReadConsoleInputW(self, handle, records, most, count):
        """One key event for each UTF-16 unit, so an emoji comes as two surrogates."""
        text = self.decoder.decode(os.read(0, most // 2))
        units = memoryview(text.encode("utf-16-le")).cast("H")
        for record, unit in zip(target(records), units, strict=False):
            record.EventType, record.Event.KeyEvent.KeyDown = 1, 1
            record.Event.KeyEvent.uChar.UnicodeChar = chr(unit)
        target(count).value = len(units)

    def CreateEventA(self, *options):
        reading, writing = os.pipe()
        self.events[OFFSET + reading] = writing
        return OFFSET + reading

    def SetEvent(self, event):
        os.write(self.events[event.value], b"!")

    def CloseHandle(self, event):
        pass

    def WaitForMultipleObjects(self, count, handles, for_all, ms):
        files = [handle - OFFSET for handle in handles]
        ready = select.select(files, [], [], None if ms.value >= 2**32 - 1 else ms.value / 1000)[0]
        return min(map(files.index, ready), default=TIMEOUT)


def slow_lookup(*question, look_up=socket.getaddrinfo, **options):
    flag = Path(os.environ["SLOW_LOOKUPS"])
    while flag.exists():
        with flag.open("a") as count:
            count.write(f"{threading.get_ident()}\n")
        time.sleep(0.1)
    return look_up(*question, **options)


if __name__ == "__main__":
    ctypes.windll = SimpleNamespace(kernel32=Kernel32())
    with patch("sys.platform", "win32"), patch.dict(sys.modules, msvcrt=SimpleNamespace()):
        keys = importlib.import_module("prompt_toolkit.input.win32").Win32Input()
        screen = importlib.import_module("prompt_toolkit.output.windows10").Windows10_Output
    assert type(keys.console_input_reader).__name__ == "Vt100ConsoleInputReader"
    keyboard.create_input, frontend.create_output = lambda: keys, lambda: screen(sys.stdout)
    terminal.sys = SimpleNamespace(platform="win32")  # It must do without signals.
    if "SLOW_LOOKUPS" in os.environ:
        socket.getaddrinfo = slow_lookup
    sys.exit(cli.main())
