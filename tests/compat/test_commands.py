"""Every released command and flag still exists."""

import json
import re

import pytest

from tests.compat.wire import lost
from tests.support.programs import CLIENT, SERVER, run

COMMANDS = ["rules", "replay", "export", "scores", "simulate"]


@pytest.mark.parametrize(
    "program",
    [CLIENT, SERVER, *([*SERVER, command] for command in COMMANDS)],
    ids=lambda program: program[-1],
)
def test_no_flag_is_gone(program, released):
    before, after = (
        set(re.findall(r"--\w[\w-]+", run(*program, "--help", **code).stdout))
        for code in (released, {})
    )
    assert len(before) > 1
    assert before - after == set()


def types_in(value):
    if isinstance(value, dict):
        return {key: types_in(inner) for key, inner in value.items()}
    return list(map(types_in, value)) if isinstance(value, list) else type(value)


def test_a_simulation_reports_the_same_fields(released):
    words = [*SERVER, "simulate", "--json", "--seed", 1, "--rounds", 20, "--bots", "casual,random"]
    before, after = (json.loads(run(*words, **code).stdout) for code in (released, {}))
    assert lost(types_in(before), types_in(after)) == []
