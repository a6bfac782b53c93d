import asyncio

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from maumau_client.line_mode.console import Prompt
from tests.support.programs import CLIENT, WINDOWS, wait_for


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


def test_line_mode_completes_on_a_terminal(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path)
    screen.expect("^>")
    screen.press("tourn", "Tab")
    screen.expect("^> tournament")


def test_line_mode_wraps_between_words(serve, terminal, tmp_path):
    client = [*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path]
    screen = terminal(*client, size=(30, 80))
    screen.expect(r"^Connected as Ann. Type help\nfor the commands.$")


def test_lines_pasted_into_line_mode_wait_at_the_prompt(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path)
    screen.expect("^>")
    screen.press("-l", "say one\rbot\rstart\r")
    screen.expect("^> say one bot start")
    wait_for(lambda: screen.press("Enter") or "Ann: one bot start" in screen.screen())
    assert "Robo" not in screen.screen()


@pytest.mark.posix("escape sequences for keys")
def test_line_mode_takes_a_sequence_as_its_key_or_as_nothing(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path)
    screen.expect("^>")
    screen.press("-l", "say good bad\x1b\x7f\x1b[13;2ugame\x1bOM")
    screen.expect("^Ann: good game$")


def test_a_password_is_not_shown_on_a_dumb_terminal(serve, terminal, tmp_path):
    client = [*CLIENT, serve("--password", "sesame").address, "--plain", "--name", "Ann"]
    past_tmux = [] if WINDOWS else ["env", "TERM=dumb"]
    screen = terminal(*past_tmux, *client, "--data", tmp_path, TERM="dumb")
    screen.expect("(?i)password")
    wait_for(lambda: not screen.echoes())
    screen.press("sesame", "Enter")
    screen.expect("Connected as Ann")
    assert "sesame" not in screen.screen()
    assert screen.echoes()
