"""The real commands on disks that are really full or read-only: small mounts of the test's own."""

import json
import shlex
import shutil
import sys
from contextlib import closing

import pytest

from maumau_server.store.store import Store
from tests.support.programs import SERVER, run
from tests.support.stores import mid_round

SPOIL = {
    "full": "cat /dev/zero >disk/filler 2>/dev/null",
    "read-only": "mount -o remount,ro disk",
}


@pytest.fixture(params=["stopped", "killed"])
def on_disk(request, tmp_path):
    if sys.platform != "linux" or run("unshare", "-m", "true").returncode:
        pytest.skip("needs a Linux mount namespace; .ci/windows runs this from there")
    with closing(Store(tmp_path / "live")) as store:
        mid_round(store)
        if request.param == "killed":  # All that was saved is still in the -wal file.
            shutil.copytree(
                tmp_path / "live", tmp_path / "data", ignore=lambda *_: ["server.db-shm"]
            )
    if request.param == "stopped":
        shutil.copytree(tmp_path / "live", tmp_path / "data")
    (tmp_path / "disk").mkdir()

    def on_disk(fault, *words):
        command = shlex.join([*SERVER, *words, "--data", "disk/data"])
        setup = f"cd {tmp_path} && mount -t tmpfs -o size=8m none disk && cp -r data disk"
        return run("unshare", "-m", "sh", "-c", f"{setup}; {SPOIL[fault]}; exec {command}")

    return on_disk


@pytest.mark.parametrize("fault", SPOIL)
def test_the_server_names_the_cause_and_the_reading_commands_work(on_disk, fault):
    started = on_disk(fault, "--bind", "127.0.0.1", "--port", "0", "--no-discovery")
    assert (started.returncode, started.stderr.count("\n")) == (1, 1)
    assert f"is {fault}" in started.stderr
    assert len(json.loads(on_disk(fault, "scores", "--json").stdout)["all_time"]) == 2
    assert len(on_disk(fault, "export").stdout.splitlines()) == 1
