"""From a terminal's bytes to the game, on any keyboard."""

import random

import pytest
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.keys import Keys

from maumau_client.tui.inputs import Inputs
from maumau_client.tui.keyboard import Keyboard
from maumau_client.tui.text_field import TextField
from maumau_protocol import events
from maumau_protocol.rules import Rules
from tests.support.party import Party


class Typist:
    """Ann, on turn, with J♣ chosen."""

    def __init__(self, sit, pipe, **options):
        self.party = Party()
        self.ann, self.bo = sit(self.party, **options), self.party.guest("Bo")
        self.party.deal("7H 10S JC 9D KC", "7C 8C 9C 10C QC", pile="8S 8D AD KD")
        self._pipe, self._keyboard, self._inputs = pipe, Keyboard(pipe), Inputs(self.ann.ui)

    def send(self, *pieces):
        """Each piece is one read. Silence follows the last."""
        self.ann.lines()
        for piece in pieces:
            self._pipe.send_text(piece)
            self._inputs.take(self._keyboard.read_keys())
        self._inputs.take(self._keyboard.flush_keys())
        self._inputs.end_burst()
        self.party.flush()
        return self.ann.screen

    def type(self, *keys):
        return [self.send(key) for key in keys][-1]

    @property
    def moved(self):
        return bool(self.bo.saw(events.Played | events.Drew))

    @property
    def said(self):
        return [said.text for said in self.bo.saw(events.Said)]


@pytest.fixture
def typist(sit):
    with create_pipe_input() as pipe:
        yield lambda **options: Typist(sit, pipe, **options)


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


@pytest.mark.parametrize("pieces", [["d\n1\nun\n"], ["dude"], list("1 d\r"), ["\r\r\r"]])
def test_an_unmarked_paste_makes_no_moves(typist, pieces):
    ann = typist()
    assert "Pasted text is ignored" in ann.send(*pieces)
    assert not ann.moved


@pytest.mark.parametrize("paste", ["one\rd\run\r", "\x1b[200~one\r\nd\r\nun\r\n\x1b[201~"])
def test_lines_pasted_into_the_chat_are_one_line(typist, paste):
    ann = typist()
    assert "Say: one d un" in ann.type("t", paste)
    assert (ann.said, ann.moved) == ([], False)


def test_keys_that_a_slow_link_has_bunched_still_count(typist):
    ann = typist()
    ann.type("t", "hello\r", "m2")
    assert (ann.said, ann.moved) == (["hello"], True)


def test_the_halves_of_an_emoji_are_joined():
    with create_pipe_input() as pipe:
        keyboard = Keyboard(pipe)
        keys = []
        for half in "\ud83d\ude00\ude00\ud83dx":
            pipe.vt100_parser.feed(half)
            keys += keyboard.flush_keys()
    assert [press.key for press in keys] == ["😀", "x"]


@pytest.mark.parametrize("text", ["👩\u200d💻", "❤\ufe0f", "می\u200cخواهم"])
def test_chat_arrives_as_typed(typist, text):
    ann = typist()
    assert text in ann.type("t", *text, "\r")
    assert ann.said == [text]


@pytest.mark.parametrize("click", ["\x1b[<0;{x};24M", "\x1b[32;{x};24M", "\x1b[M {byte}8"])
def test_each_kind_of_mouse_report(typist, click):
    ann = typist()
    x = ann.ann.lines()[-1].index("D draw") + 1
    assert "You draw" in ann.send(click.format(x=x, byte=chr(32 + x)))


@pytest.mark.parametrize("key", ["в", "é", "\x1bd"])
def test_an_unknown_key_says_so(typist, key):
    assert "does nothing here. Tab lists what you can do." in typist().type(key)


def test_a_sign_where_a_digit_should_be_sends_no_reaction_unasked(typist):
    ann = typist()
    assert "Nice one!" in ann.type("+")
    assert not ann.bo.saw(events.Reacted)
    ann.type("\r")
    assert ann.bo.saw(events.Reacted) == [events.Reacted("Ann", "nice")]


@pytest.mark.parametrize(
    ("language", "keys", "suit"),
    [("en", "H", "H"), ("en", "d", "D"), ("de", "p", "S"), ("de", "k\r", "D"), ("de", "kk\r", "C")],
)
def test_a_suits_initial_picks_it(typist, language, keys, suit):
    ann = typist(language=language)
    ann.type("1", *keys)
    assert ann.bo.model.round.wish == suit


def test_an_evening_with_arrows_tab_and_enter_alone(sit):
    party = Party(Rules(hand_size=2))
    ann, bo = sit(party), party.guest("Bo")
    assert "Robo" in ann.choose("add bot")
    ann.choose("This table", "remove")
    party.deal("10H KS", "7C 8C", pile="8S 8D AD KD")
    ann.choose("Mau-Mau!")
    ann.press("enter")
    assert bo.model.round.called == (0,)
    bo.draw()
    party.wait(3)
    assert "You draw" in ann.choose("draw")
    ann.choose("The party", "react")
    assert "Ann: Ouch!" in ann.press("down", "enter")
    assert "This party" in ann.choose("Results", "leaderboard")
    ann.choose("back")
    ann.choose("quit")
    ann.press("right", "right", "right", "enter")
    assert ann.exits == [False]


def test_the_menu_never_slips_another_action_under_the_choice(sit):
    party = Party()
    ann, bo = sit(party), party.guest("Bo")
    party.deal("7H 10S JC 9D KC", "7C 8C 9C 10C QC", pile="8S 8D AD KD")
    assert "► draw" in ann.press("tab")
    bo.drop()
    assert "► draw" in ann.screen
    bo.connect()
    party.finish_round()
    assert "Menu" not in ann.screen


@pytest.mark.parametrize("seed", range(3))
def test_no_editing_key_breaks_a_field(seed):
    rng, field = random.Random(seed), TextField(12, "suggested")
    names = [*(key.value for key in Keys), *"ab 9#-<>\\._cdfluy小" * 8, "backspace"]
    for _ in range(1500):
        field.press(rng.choice(["", "alt-"]) + rng.choice(names))
        assert len(field.text) <= 12
        assert field.text.isprintable()
