"""Line mode's prompt, on a terminal that is only a pipe."""

import asyncio

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from maumau_client.line_mode.console import Prompt


def first_line(*bursts, gap):
    """Each burst of keys comes `gap` seconds after the last. None if the prompt still waits."""

    async def type_them():
        now = 0
        with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
            arrived, read_keys = asyncio.Event(), keys.read_keys
            keys.read_keys = lambda: arrived.set() or read_keys()
            reading = asyncio.create_task(Prompt(keys, lambda: now).read())
            for burst in (*bursts, "\x03"):
                if reading.done():
                    break
                arrived.clear()
                keys.send_text(burst)
                await arrived.wait()
                for _ in range(50):  # Many more turns of the loop than acting on them takes.
                    await asyncio.sleep(0)
                now += gap
            return await reading

    line = asyncio.run(type_them())
    return line and line.strip()


@pytest.mark.parametrize(
    ("bursts", "gap", "line"),
    [
        (["start\r"], 0, "start"),
        (["start\r\n"], 0, "start"),
        (["say a\rbot\r"], 0, None),
        (["say a\rb", "ot\r", "start\r", "draw\r"], 0.03, None),
        (["say a\rbot\r", "\r"], 1, "say a bot"),
        (["say a\rbot\r", "\r", "\r", "\r"], 0.03, "say a bot"),  # Enter is held down.
        (["say a\rbot\r", "\r\r"], 1, "say a bot"),
    ],
)
def test_pasted_lines_wait_for_an_enter_of_their_own(bursts, gap, line):
    assert first_line(*bursts, gap=gap) == line
