"""The server that --solo and --serve start. It cannot outlive the client."""

import asyncio
import json
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from maumau_protocol import Address
from maumau_protocol.support import child_process

from .start_options import SOLO_BOTS, Failure, StartOptions
from .words import Words

_SOLO = (
    f"--bind 127.0.0.1 --bots {SOLO_BOTS} --turn-seconds 0 --hints "
    "--no-save --no-discovery --no-download"
)


class _Child:
    def __init__(self, options: StartOptions, folder: Path, words: Words) -> None:
        self._words = words
        self._password = options.password or ""
        self._process: asyncio.subprocess.Process | None = None
        if options.solo:
            self._flags, self.address = _SOLO.split(), Address("127.0.0.1", 0)
        else:
            self._flags, self.address = [f"--data={folder}"], Address("127.0.0.1")
        if options.address:
            self._flags.append(f"--bind={options.address.host}")
            anywhere = {"0.0.0.0": "127.0.0.1", "::": "::1"}
            host, port = options.address
            self.address = Address(anywhere.get(host, host), port)

    async def start(self) -> None:
        spawn = child_process.spawn_options()
        spawn["env"]["MAUMAU_PASSWORD"] = self._password  # Flags show in the process list.
        flags = ["--child", f"--port={self.address.port}", *self._flags]
        self._process = await asyncio.create_subprocess_exec(
            *child_process.command("maumau_server"), *flags, stderr=subprocess.STDOUT, **spawn
        )
        assert self._process.stdout
        line = (await self._process.stdout.readline()).decode(errors="replace").strip()
        try:
            self.address = self.address._replace(port=json.loads(line)["port"])
        except ValueError:
            raise Failure(self._words("no_server_started", reason=line)) from None

    async def keep_running(self) -> None:
        """If it dies, start it again: a hosted game then resumes from its database."""
        while True:
            await self._ended()
            await asyncio.sleep(0.5)
            with suppress(Failure):
                await self.start()

    async def _ended(self) -> None:
        assert self._process and self._process.stdout
        while await self._process.stdout.read(4096):
            pass
        await self._process.wait()

    async def stop(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            try:
                await asyncio.wait_for(self._ended(), 5)
            except TimeoutError:
                self._process.kill()


@asynccontextmanager
async def own_server(options: StartOptions, folder: Path, words: Words) -> AsyncIterator[Address]:
    child = _Child(options, folder, words)
    try:
        await child.start()
        keeper = asyncio.create_task(child.keep_running())
        try:
            yield child.address
        finally:
            keeper.cancel()
            await asyncio.wait([keeper])
    finally:
        await child.stop()
