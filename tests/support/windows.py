"""What `ps`, `kill -INT` and tmux do elsewhere, with the calls that Windows has for it.

Run as a script, this is the process that owns a hidden console for a `Terminal`.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from ctypes import byref, wintypes

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
for returns_handle in (
    kernel32.CreateFileW,
    kernel32.CreateToolhelp32Snapshot,
    kernel32.OpenProcess,
):
    returns_handle.restype = wintypes.HANDLE

_ALL_PROCESSES, _SYNCHRONIZE, _KEY_EVENT, _ECHO_INPUT = 0x2, 0x100000, 1, 0x4

# Ctrl-C goes to every process on a console, so the sender joins that of its target.
_SEND_CTRL_C = """
import ctypes, sys
kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1]))
kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(0, 0)
"""

# tmux's names of keys: the virtual key code and the character.
_KEYS = {
    "Enter": (0x0D, "\r"),
    "Tab": (0x09, "\t"),
    "Escape": (0x1B, "\x1b"),
    "Space": (0x20, " "),
    "BSpace": (0x08, "\b"),
} | {
    name: (code, "\0")
    for code, name in enumerate(
        ["PageUp", "PageDown", "End", "Home", "Left", "Up", "Right", "Down"], 0x21
    )
}


class _Process(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("usage", wintypes.DWORD),
        ("pid", wintypes.DWORD),
        ("heap", ctypes.c_void_p),
        ("module", wintypes.DWORD),
        ("threads", wintypes.DWORD),
        ("parent", wintypes.DWORD),
        ("priority", wintypes.LONG),
        ("flags", wintypes.DWORD),
        ("program", wintypes.WCHAR * 260),
    )


class _KeyEvent(ctypes.Structure):
    _fields_ = (
        ("type", wintypes.WORD),
        ("down", wintypes.BOOL),
        ("repeats", wintypes.WORD),
        ("key", wintypes.WORD),
        ("scan", wintypes.WORD),
        ("character", wintypes.WORD),
        ("modifiers", wintypes.DWORD),
    )


def children_of(pid):
    snapshot = wintypes.HANDLE(kernel32.CreateToolhelp32Snapshot(_ALL_PROCESSES, 0))
    process, children = _Process(size=ctypes.sizeof(_Process)), []
    found = kernel32.Process32FirstW(snapshot, byref(process))
    while found:
        if process.parent == pid and process.program != "conhost.exe":
            children.append(process.pid)
        found = kernel32.Process32NextW(snapshot, byref(process))
    kernel32.CloseHandle(snapshot)
    return children


def has_ended(pid):
    if not (handle := wintypes.HANDLE(kernel32.OpenProcess(_SYNCHRONIZE, False, pid))):
        return True
    ended = kernel32.WaitForSingleObject(handle, 0) == 0
    kernel32.CloseHandle(handle)
    return ended


def send_ctrl_c(pid):
    subprocess.run([sys.executable, "-c", _SEND_CTRL_C, str(pid)], check=True)


def _open_console(name):
    read_and_write, shared, existing = wintypes.DWORD(0xC0000000), 0x3, 3
    handle = kernel32.CreateFileW(name, read_and_write, shared, None, existing, 0, None)
    if handle == wintypes.HANDLE(-1).value:
        raise ctypes.WinError(ctypes.get_last_error())
    os.set_handle_inheritable(handle, True)
    return wintypes.HANDLE(handle)


@contextmanager
def _shown_buffer():
    """A full-screen program shows a buffer of its own."""
    handle = _open_console("CONOUT$")
    yield handle
    kernel32.CloseHandle(handle)


class _Console:
    def __init__(self, command, size):
        self._keyboard, display = _open_console("CONIN$"), _open_console("CONOUT$")
        self.resize(*size)
        for stream, handle in ((-10, self._keyboard), (-11, display), (-12, display)):
            kernel32.SetStdHandle(stream, handle)  # Standard input, output and error.
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program.
        self._program = subprocess.Popen(command, close_fds=False)

    def resize(self, width, height):
        self._size = width, height
        with _shown_buffer() as shown:
            # The window must fit into the buffer at every step.
            kernel32.SetConsoleWindowInfo(shown, True, byref(wintypes.SMALL_RECT(0, 0, 1, 1)))
            kernel32.SetConsoleScreenBufferSize(shown, wintypes._COORD(width, height))
            window = wintypes.SMALL_RECT(0, 0, width - 1, height - 1)
            kernel32.SetConsoleWindowInfo(shown, True, byref(window))

    def screen(self):
        code, (width, height) = self._program.poll(), self._size
        row, read, text = ctypes.create_unicode_buffer(width + 1), wintypes.DWORD(), ""
        with _shown_buffer() as shown:
            for y in range(height):
                start = wintypes._COORD(0, y)
                kernel32.ReadConsoleOutputCharacterW(shown, row, width, start, byref(read))
                text += row[: read.value].rstrip() + "\n"
        return text if code is None else f"{text.rstrip()}\nexit code {code}\n"

    def press(self, *keys):
        strokes = []
        for key in keys[1:] if keys[0] == "-l" else keys:
            if keys[0] != "-l" and key in _KEYS:
                strokes.append((_KEYS[key][0], ord(_KEYS[key][1])))
            elif keys[0] != "-l" and key.startswith("C-"):
                strokes.append((0, ord(key[2]) & 0x1F))
            else:
                strokes += [(0, half) for half in memoryview(key.encode("utf-16-le")).cast("H")]
        events = [
            _KeyEvent(_KEY_EVENT, down, 1, code, 0, character)
            for code, character in strokes
            for down in (True, False)
        ]
        array, written = (_KeyEvent * len(events))(*events), wintypes.DWORD()
        kernel32.WriteConsoleInputW(self._keyboard, array, len(array), byref(written))

    def echoes(self):
        mode = wintypes.DWORD()
        kernel32.GetConsoleMode(self._keyboard, byref(mode))
        return bool(mode.value & _ECHO_INPUT)

    def client_pid(self):
        return self._program.pid

    def obey(self):
        """One call a line, until the test closes the pipe."""
        for line in sys.stdin:
            method, *arguments = json.loads(line)
            print("=", json.dumps(getattr(self, method)(*arguments)), flush=True)
        self._program.kill()
        self._program.wait()


if __name__ == "__main__":
    _Console(*json.loads(sys.argv[1])).obey()
