"""A server as a child process, which cannot outlive the client."""

import asyncio
import json
import subprocess
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from maumau_protocol import Address
from maumau_protocol.system.computer import child_command, child_options
from maumau_protocol.text import scrub
from maumau_protocol.views import Settings

from .options import SOLO_BOTS, StartOptions

_SOLO = f"--bind=127.0.0.1 --bots={SOLO_BOTS} --hints --no-discovery --no-download"
_STOP_SECONDS = 5

News = dict[str, Any]  # A line of JSON from the server.


class NotStarted(Exception):
    """The message is the server's own."""


class OwnServer:
    """`secrets` go into its environment, because flags show in the process list."""

    def __init__(
        self,
        flags: list[str],
        secrets: dict[str, str],
        port: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._settings = settings
        self.port = port
        self.last_line = ""
        self._flags = flags
        self._secrets = secrets
        self._process: asyncio.subprocess.Process | None = None

    async def start(self, agrees: Callable[[News], Awaitable[bool]]) -> int:
        """Returns its port, which a second start keeps. It may ask whether to host at all."""
        from maumau_protocol.rules.rule_listing import (
            rule_file_text,
        )  # Guests start sooner without.

        if self._settings is None:
            return await self._start(self._flags, agrees)
        with tempfile.TemporaryDirectory() as folder:
            (rules := Path(folder, "rules.toml")).write_text(
                rule_file_text(self._settings), "utf-8"
            )
            return await self._start([*self._flags, f"--rules={rules}"], agrees)

    async def _start(self, flags: list[str], agrees: Callable[[News], Awaitable[bool]]) -> int:
        spawn = child_options()
        spawn["env"] |= self._secrets
        flags = flags if self.port is None else [*flags, f"--port={self.port}"]
        command = [*child_command("maumau_server"), "--child", *flags]
        self._process = await asyncio.create_subprocess_exec(
            *command, stderr=subprocess.STDOUT, **spawn
        )
        async for news in self.news():
            if "port" in news:
                self.port = int(news["port"])
                return self.port
            if "rounds" in news:
                if not await agrees(news):
                    await self.stop()
                    raise NotStarted("")
                self.type_line("yes")
        raise NotStarted(self.last_line)

    async def news(self) -> AsyncIterator[News]:
        """Until it has ended."""
        assert self._process and self._process.stdout
        while line := await self._process.stdout.readline():
            if line.startswith((b'{"port":', b'{"standby":')):
                yield json.loads(line)
            elif text := scrub(line.decode(errors="replace")).strip():
                goes_on = line.startswith(b" ")  # A command, below the sentence that explains it.
                self.last_line = f"{self.last_line} {text}" if goes_on else text
        await self._process.wait()

    def type_line(self, line: str) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(f"{line}\n".encode())

    async def stop(self) -> int:
        """Returns its exit code."""
        if not (self._process and self._process.stdin):
            return 0
        self._process.stdin.close()
        try:
            async with asyncio.timeout(_STOP_SECONDS):
                async for _ in self.news():
                    pass
        except TimeoutError:
            with suppress(ProcessLookupError):
                self._process.kill()
        return await self._process.wait()


def server_for(options: StartOptions, folder: Path) -> tuple[OwnServer, str]:
    """The server of --solo or --serve, and the host at which this computer reaches it."""
    flags, (host, port) = [f"--data={folder}"], Address("127.0.0.1")
    if options.solo:
        flags, port = [*flags, *_SOLO.split(), *["--no-save"] * options.unsaved], 0
    elif options.address:
        host, port = options.address
        flags.append(f"--bind={host}")
    settings = options.settings or options.usual_settings
    server = OwnServer(flags, {"MAUMAU_PASSWORD": options.password or ""}, port, settings)
    return server, {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
