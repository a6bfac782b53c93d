"""These tests run the released commit's own programs against today's."""

import sys

import pytest

from tests.support.commits import RELEASED, NoSuchCommit, environment_of, unpacked
from tests.support.programs import run


@pytest.fixture(scope="session")
def released():
    """The environment in which a command runs the released code."""
    try:
        environment = environment_of(RELEASED)
    except NoSuchCommit as error:
        pytest.skip(f"commit {RELEASED} is not in a git history here ({error})")
    # Were today's code to run in its place, every test here would pass for nothing.
    where = "import maumau_client as c, maumau_protocol as p, maumau_server as s; print(c, p, s)"
    assert run(sys.executable, "-c", where, **environment).stdout.count(RELEASED) == 3
    return environment


@pytest.fixture
def released_files(released):
    return unpacked(RELEASED)
