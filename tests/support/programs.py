"""The real programs, as child processes and on a terminal."""

import json
import os
import queue
import re
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

WINDOWS = sys.platform == "win32"
if WINDOWS:
    from tests.support import windows

PYTHON = os.environ.get("TESTED_PYTHON", sys.executable)  # .ci/windows names another.
SERVER = [PYTHON, "-m", "maumau_server"]
CLIENT = [PYTHON, "-m", "maumau_client"]
PATIENCE = 60  # Seconds. Only ever used up by a failing test.

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("LC_", "MAUMAU_", "TMUX", "NO_COLOR", "PROMPT_TOOLKIT"))
} | {"LANG": "C.UTF-8", "PYTHONIOENCODING": "utf-8"}


def wait_for(condition, describe=lambda: ""):
    end = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < end, f"waited in vain\n{describe()}"
        time.sleep(0.02)
    return found


def run(*command, input="", **environment):
    return subprocess.run(
        list(map(str, command)),
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
        env=ENVIRONMENT | environment,
    )


def interrupt(pid):
    """As Ctrl-C does."""
    if WINDOWS:
        windows.send_ctrl_c(pid)
    else:
        os.kill(pid, signal.SIGINT)


class Program:
    def __init__(self, *command, **environment):
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=ENVIRONMENT | environment,
            # A console of its own, so that its Ctrl-C reaches no other process.
            creationflags=subprocess.CREATE_NO_WINDOW if WINDOWS else 0,
        )
        self.output = ""
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self.output += line
                self._lines.put(line)
        self._lines.put(None)

    def expect(self, pattern):
        """Reads on to the next line that matches."""
        with suppress(queue.Empty):
            while (line := self._lines.get(timeout=PATIENCE)) is not None:
                if found := re.search(pattern, line):
                    return found
        raise AssertionError(f"no {pattern!r} in:\n{self.output}")

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def interrupt(self):
        interrupt(self.process.pid)

    def wait(self):
        code = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        with suppress(OSError):  # It ended before it had read all.
            self.process.stdin.close()
        return code

    def kill(self):
        self.process.kill()
        self.wait()


def free_address():
    """For --serve, which cannot take port 0."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def start_server(data, *flags, port=0, start=Program, **environment):
    local = ["--bind", "127.0.0.1", "--no-discovery"]
    server = start(*SERVER, *local, "--port", port, "--data", data, *flags, **environment)
    server.port = int(server.expect(r"open on port (\d+)")[1])
    server.address = f"127.0.0.1:{server.port}"
    return server


def children_of(pid):
    if WINDOWS:
        return windows.children_of(pid)
    listing = run("ps", "-A", "-o", "pid=,ppid=").stdout.splitlines()
    return [int(line.split()[0]) for line in listing if int(line.split()[1]) == pid]


def has_ended(pid):
    if WINDOWS:
        return windows.has_ended(pid)
    return run("ps", "-o", "stat=", "-p", pid).stdout.strip()[:1] in ("", "Z")


class _Terminal:
    """One command on a terminal of its own. When the command ends, its exit code is shown."""

    def expect(self, pattern):
        return wait_for(lambda: re.search(pattern, self.screen(), re.M), self.screen)


class Tmux(_Terminal):
    def __init__(self, *command, size=(80, 24), **environment):
        self._folder = tempfile.TemporaryDirectory()  # A test's own can be too long for a socket.
        self._tmux = ["tmux", "-u", "-f", os.devnull, "-S", Path(self._folder.name) / "tmux"]
        line = f"{shlex.join(map(str, command))}; echo exit code $?; stty -a; read line"
        width, height = size
        self.tmux("new", "-d", "-x", width, "-y", height, "sh", "-c", line, **environment)
        self.tmux("set", "status", "off")
        self.resize(*size)

    def tmux(self, *words, **environment):
        done = run(*self._tmux, *words, **environment)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def state(self, name):
        return self.tmux("display", "-p", f"#{{{name}}}").strip()

    def echoes(self):
        return "-echo " not in run("stty", "-a", "-F", self.state("pane_tty")).stdout

    def client_pid(self):
        return wait_for(lambda: children_of(int(self.state("pane_pid"))))[0]

    def close(self):
        run(*self._tmux, "kill-server")
        self._folder.cleanup()


class WindowsConsole(_Terminal):
    """Takes tmux's names for keys."""

    def __init__(self, *command, size=(80, 24), **environment):
        plan = json.dumps([list(map(str, command)), size])
        self._owner = Program(sys.executable, "-P", windows.__file__, plan, **environment)

    def _call(self, *words):
        self._owner.type(json.dumps(words))
        return json.loads(self._owner.expect("^= (.+)")[1])

    def resize(self, width, height):
        self._call("resize", width, height)

    def screen(self):
        return self._call("screen")

    def press(self, *keys):
        self._call("press", *keys)

    def echoes(self):
        return self._call("echoes")

    def client_pid(self):
        return self._call("client_pid")

    def close(self):
        self._owner.process.stdin.close()
        self._owner.wait()


Terminal = WindowsConsole if WINDOWS else Tmux
