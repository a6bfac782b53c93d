import asyncio
import os
import stat

import pytest

from maumau_protocol.system.files import write_private
from maumau_protocol.system.tasks import start_task


def test_a_task_that_dies_is_reported_although_someone_still_holds_it():
    async def main():
        reported = asyncio.Queue()
        asyncio.get_running_loop().set_exception_handler(lambda _, told: reported.put_nowait(told))

        async def bug():
            raise KeyError("planted")

        held = start_task(bug())
        assert (await reported.get())["exception"] is held.exception()

    asyncio.run(main())


@pytest.mark.posix("way to sync a folder")
def test_a_new_files_folder_is_synced_after_its_rename(tmp_path, monkeypatch):
    path, synced = tmp_path / "role.json", []

    def note(handle):
        synced.append((stat.S_ISDIR(os.fstat(handle).st_mode), path.exists()))

    monkeypatch.setattr(os, "fsync", note)
    write_private(path, "{}")
    assert synced == [(False, False), (True, True)]
