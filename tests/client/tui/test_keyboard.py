import pytest
from prompt_toolkit.input import create_pipe_input

from maumau_client.tui.keyboard import Keyboard


@pytest.mark.parametrize(
    "sequence",
    [
        *("\x1b[13;2u", "\x1b[100;5u", "\x1b[27;5;100~", "\x1b[?1;2c", "\x1b[I", "\x1b[1;1R"),
        *("\x1b[57414u", "\x1bO2P", "\x1b[31m", "\x1b[1m", "\x1b[<35;1;1M", "\x1b[11$"),
        *("\x1b]11;rgb:1d/1d/1d\a", "\x1bP1$r0 d\x1b\\", "\x1bd", "\x1b1", "\x1b\r"),
    ],
)
@pytest.mark.parametrize("split", [False, True])
def test_an_unknown_sequence_is_no_key(typist, sequence, split):
    ann = typist()
    screen = ann.send(*sequence) if split else ann.send(sequence)
    assert "Wish a suit" not in screen
    assert "Enter play" in screen
    assert not ann.moved


def test_a_sequence_may_stall_on_its_way(typist):
    ann = typist()
    ann.type("\x1b[13;", "2u")
    assert not ann.moved
    ann.type("2")
    assert ann.moved


def test_the_keypads_enter_is_enter_and_a_lone_escape_is_escape(typist):
    ann = typist()
    assert "Wish a suit" in ann.type("\x1bOM")
    assert "Wish a suit" not in ann.type("\x1b")
    assert "Enter play" in ann.type("s", "\t", "\x1b\x1b")


def test_the_halves_of_an_emoji_are_joined():
    with create_pipe_input() as pipe:
        keyboard = Keyboard(pipe)
        keys = []
        for half in "\ud83d\ude00\ude00\ud83dx":
            pipe.vt100_parser.feed(half)
            keys += keyboard.flush_keys()
    assert [press.key for press in keys] == ["😀", "x"]
