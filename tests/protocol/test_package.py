import tomllib

from maumau_protocol.system.command_line import RELEASE
from tests.support.source import ROOT


def test_the_version_is_the_distributions(command):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["version"] == RELEASE
    assert command("--version") == (0, f"maumau-server {RELEASE}\n", "")
