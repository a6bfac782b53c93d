"""The real programs, as child processes and under tmux."""

import os
import queue
import re
import shlex
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

SERVER = [sys.executable, "-m", "maumau_server"]
CLIENT = [sys.executable, "-m", "maumau_client"]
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


class Program:
    def __init__(self, *command, **environment):
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=ENVIRONMENT | environment,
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

    def wait(self):
        code = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        self.process.stdin.close()
        return code

    def kill(self):
        self.process.kill()
        self.wait()


def start_server(data, *flags, port=0, start=Program, **environment):
    local = ["--bind", "127.0.0.1", "--no-discovery"]
    server = start(*SERVER, *local, "--port", port, "--data", data, *flags, **environment)
    server.port = int(server.expect(r"open on port (\d+)")[1])
    server.address = f"127.0.0.1:{server.port}"
    return server


def children_of(pid):
    listing = run("ps", "-A", "-o", "pid=,ppid=").stdout.splitlines()
    return [int(line.split()[0]) for line in listing if int(line.split()[1]) == pid]


def has_ended(pid):
    return run("ps", "-o", "stat=", "-p", pid).stdout.strip()[:1] in ("", "Z")


class Terminal:
    """One command in a tmux of its own. When the command ends, its exit code is shown."""

    def __init__(self, socket: Path, *command, size=(80, 24), **environment):
        self._tmux = ["tmux", "-u", "-f", os.devnull, "-S", socket]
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

    def expect(self, pattern):
        return wait_for(lambda: re.search(pattern, self.screen(), re.M), self.screen)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def state(self, name):
        return self.tmux("display", "-p", f"#{{{name}}}").strip()

    def client_pid(self):
        return wait_for(lambda: children_of(int(self.state("pane_pid"))))[0]

    def close(self):
        run(*self._tmux, "kill-server")
