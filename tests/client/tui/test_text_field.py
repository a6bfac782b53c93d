import random

import pytest
from prompt_toolkit.keys import Keys

from maumau_client.tui.text_field import TextField


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        (["\x1b\x7f", "d"], "one d"),
        (["\x1bb", "d"], "one dtwo"),
        (["\x01", "\x1bf", "d"], "oned two"),
        (["\x01", "\x1bd"], "two"),
        (["\x17", "\x19", "\x19"], "one twotwo"),
        (["\x15", "d"], "d"),
        (["\x1b[1;5D", "\x0b"], "one"),
        (["\x1b[1;3D", "\x1b[3~"], "one wo"),
        (["\x1b[13;2u", "\x1bq", "\x1a", "\x11", "\x1b[99~", "d"], "one twod"),
        (["\x1bOq", "\x1bOk"], "one two1+"),
    ],
)
def test_chat_is_edited_as_in_a_shell(typist, keys, said):
    ann = typist()
    ann.type("t", *"one two", *keys, "\r")
    assert (ann.said, ann.moved) == ([said], False)


@pytest.mark.parametrize("seed", range(3))
def test_no_editing_key_breaks_a_field(seed):
    rng, field = random.Random(seed), TextField(12, "suggested")
    names = [*(key.value for key in Keys), *"ab 9#-<>\\._cdfluy小" * 8, "backspace"]
    for _ in range(1500):
        field.press(rng.choice(["", "alt-"]) + rng.choice(names))
        assert len(field.text) <= 12
        assert field.text.isprintable()
