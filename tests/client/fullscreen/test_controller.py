import asyncio
import random

import pytest

from maumau_client.fullscreen.frontend import Decision
from maumau_client.tui.cells import width_of
from maumau_protocol import events
from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.nonsense import SEEDS, an_evening, nonsense
from tests.support.party import Party, some_move
from tests.support.rounds import random_game
from tests.support.scenes import MINE, MOMENTS, THEIRS, party_at, seated, what_counts
from tests.support.situations import SITUATIONS, both, record_requests
from tests.support.tables import order

CHAT_WORDS = ["king", "k", "queen", "q", "jack", "10", "ace", "lol", "ok", "hello", "leave", "quit"]
KEYS = [*"dmchtpsfuolqbxrvjnweykagzi?12390+ ", *["enter", "escape"] * 6, "tab", "c-c", "backspace"]
KEYS += ["left", "right", "up", "down", "home", "end", "pagedown", "pageup", "tab"] * 2
SIZES = [(80, 24), (120, 40), (200, 60), (58, 20), (40, 12), (24, 6), (25, 9), (90, 7), (3, 2)]
TWO = Rules(hand_size=2)


def fiddle(guest, rng):
    """One input, and a check of the screen that follows."""
    if rng.random() < 0.1:
        guest.size = rng.choice(SIZES)
    if rng.random() < 0.03:
        guest.ui.scroll(rng.choice([-3, 3]))
    elif rng.random() < 0.15:
        guest.ui.click(*map(rng.randrange, guest.size))
    else:
        guest.ui.press(rng.choice(KEYS))
    guest.party.flush()
    lines = guest.lines()
    assert [width_of(line) for line in lines] == [guest.size[0]] * guest.size[1]
    assert all(line.isprintable() for line in lines)
    assert not guest.ui.words.ascii or all(line.isascii() for line in lines)


def looks(rng):
    return {"language": rng.choice(["en", "de"]), "ascii": rng.random() < 0.4, "newcomer": True}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_drawing_changes_nothing_and_sends_nothing(situation, tmp_path):
    ann, _ = both(situation, tmp_path)
    for key in "sfuvi?o":
        ann.press(key)
        sent, before = record_requests(ann), ann.ui.draw(80, 24).rows()
        ann.party.now += 5
        ann.ui.draw(24, 6)
        ann.party.now -= 5
        assert (sent, ann.ui.draw(80, 24).rows()) == ([], before)
        ann.press("escape")


def test_ctrl_c_shows_its_question_over_a_text_field(tmp_path):
    party, ann = seated(tmp_path)
    party.deal(MINE, THEIRS)
    assert english("confirm.leave") in ann.press("g", "c-c")


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("word", CHAT_WORDS)
def test_a_word_typed_at_the_full_screen_costs_nothing(sit, moment, word):
    _, ann, _ = party_at(moment, lambda party: sit(party, newcomer=True))
    ann.press("escape")
    before, learning = what_counts(ann), ann.model.seat.learning
    ann.press(*word, gap=0.15)
    ann.press("escape", "escape")
    assert (what_counts(ann), ann.exits) == (before, [])
    assert ann.ui.profile.preferences.tips and ann.model.seat.learning == learning


@pytest.mark.parametrize("seed", SEEDS)
def test_random_keys_in_random_windows(sit, seed):
    rng = random.Random(seed)
    party = Party(random_game(rng, 6), ["casual"] * rng.choice([1, 2, 40]), seed=seed, hints=True)
    guests = [sit(party, name, **looks(rng)) for name in ("Ann", "小龙")]
    guests.append(sit(party, "Wall", wall=True, **looks(rng)))
    for _ in range(500):
        guest = rng.choice(guests)
        if guest.model.legal and rng.random() < 0.7:
            guest.send(some_move(guest.model, rng))
        if rng.random() < 0.02:
            guest.drop()
        fiddle(guest, rng)
        if not guest.connection:
            guest.connect()
        party.wait(rng.choice([0.1, 0.5, 1]))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_survives_a_server_that_talks_nonsense(sit, seed):
    rng, party = random.Random(seed), Party(bots=["casual"] * 2, seed=seed)
    guest = sit(party, "Ann", wall=seed == 0, **looks(rng))
    heard = an_evening(party) + guest.heard
    guest.connection = None
    for _ in range(400):
        guest.ui.receive(nonsense(rng, heard))
        fiddle(guest, rng)


def test_a_question_waits_until_the_typing_is_done(sit):
    async def ask():
        ann = sit(Party())
        ann.press("g")
        ann.ui.open(decision := Decision(ann.ui, "Trust it?"))
        assert "Yvy" in ann.press(*"Yvy") and not decision.answer.done()
        assert "Trust it?" in ann.press("escape")

    asyncio.run(ask())


def test_ctrl_c_on_another_question_asks_before_it_quits(sit):
    party = Party(TWO, ["casual"])
    ann = sit(party)
    party.deal("KH 9S", "KS 7C")
    ann.press("l", "c-c")
    assert ann.exits == []
    ann.press("c-c")
    assert ann.exits == [False]


@pytest.mark.parametrize("keys", [["a"], ["u", "enter"]])
def test_a_deal_closes_neither_the_organisers_screen_nor_a_tournaments_form(sit, keys):
    party = Party(TWO)
    party.guest("Bo")
    ann = sit(party)
    order(party, "organiser Ann")
    its_keys = ann.press(*keys).splitlines()[-1]
    party.deal("KH 9S", "KS 7C")
    assert ann.screen.splitlines()[-1] == its_keys


def test_pasted_text_is_no_keys(playing):
    _, ann, _ = playing()
    ann.ui.paste("d\n1q")
    assert len(ann.cards) == 5
    assert ann.model.legal


def test_the_bell_rings_when_the_turn_comes_unless_switched_off(playing):
    _, ann, bo = playing()
    ann.press("d", "y", "d", "y")
    bo.draw()
    ann.party.wait(3)
    assert len(ann.bells) == 2
    ann.press("o", "right", "escape", "2")
    bo.play("9C")
    assert (len(ann.bells), bool(ann.model.legal)) == (2, True)


def test_the_key_that_ends_a_stand_in_plays_no_card(playing):
    party, ann, _ = playing()
    party.table.stand_in_for(party.table.seating.seats[0])
    party.core.tick(party.now)
    party.flush()
    assert english("turn.stand_in") in ann.screen
    assert "Your turn" in ann.press("2")


def test_a_refusal_fades(playing):
    party, ann, _ = playing()
    assert english("refused.nobody_to_catch") in ann.press("c")
    party.wait(4)
    assert "nobody to catch" not in ann.screen


@pytest.mark.parametrize("key", ["в", "é", "\x1bd"])
def test_an_unknown_key_says_so(typist, key):
    assert "does nothing here. Tab lists what you can do." in typist().type(key)


def test_a_sign_where_a_digit_should_be_sends_no_reaction_unasked(typist):
    ann = typist()
    assert english("reaction.nice") in ann.type("+")
    assert not ann.bo.saw(events.Reacted)
    ann.type("\r")
    assert ann.bo.saw(events.Reacted) == [events.Reacted("Ann", "nice")]
