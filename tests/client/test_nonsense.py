"""Whatever is typed, whatever the window, and whatever the server says."""

import random

import pytest

from maumau_client.line_mode.commands import Commands
from maumau_client.start.options import StartOptions
from maumau_client.state.session import Session
from maumau_client.storage.profile import Profile
from maumau_client.text.words import Words
from maumau_client.tui.cells import width_of
from maumau_protocol import replies, requests
from maumau_protocol.codec import ProtocolError, pack, reader_for, unpack
from tests.support.mutations import example, spoil
from tests.support.party import Party, some_move
from tests.support.rounds import random_game

SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 10))]
KEYS = [*"dmchtpsfuolqbxrvjnweykagzi?12390+ ", *["enter", "escape"] * 6, "tab", "c-c", "backspace"]
KEYS += ["left", "right", "up", "down", "home", "end", "pagedown", "pageup", "tab"] * 2
SIZES = [(80, 24), (120, 40), (200, 60), (58, 20), (40, 12), (24, 6), (25, 9), (90, 7), (3, 2)]
WORDS = "7h jc h mau draw pass look players rules set preset swiss call 3 join bot hard yes say"
WORDS += " leave replay tournament open enter start scores hand help react remove Robo = ß"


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


def nonsense(rng, heard):
    """A message that the codec lets through."""
    while True:
        try:
            valid = rng.choice([example(replies.Reply, rng), rng.choice(heard)])
            body = spoil(valid, rng) if rng.random() < 0.7 else pack(valid)
            if message := reader_for(replies.Reply)(unpack(body)):
                return message
        except ProtocolError:
            pass


def an_evening(party):
    guest = party.guest("Bo")
    party.table.start_round()
    guest.send(requests.Say("Here we go"))
    party.finish_round()
    for request in (requests.AskScores(), requests.AskRounds(), requests.AskReplay(1)):
        guest.send(request)
    return guest.heard


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_survives_a_server_that_talks_nonsense(sit, seed):
    rng, party = random.Random(seed), Party(bots=["casual"] * 2, seed=seed)
    guest = sit(party, "Ann", wall=seed == 0, **looks(rng))
    heard = an_evening(party) + guest.heard
    guest.connection = None
    for _ in range(400):
        guest.ui.receive(nonsense(rng, heard))
        fiddle(guest, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_line_mode_survives_it_too(seed, tmp_path):
    rng, party = random.Random(seed), Party(bots=["casual"] * 2, seed=seed)
    heard, guest = an_evening(party), party.guests[0]
    guest.connection = None
    session, words = (
        Session(guest.link, StartOptions()),
        Words(rng.choice(["en", "de"]), spoken=True),
    )
    said = []
    commands = Commands(session, Profile(tmp_path), words, said.extend)
    for _ in range(1000):
        said.clear()
        commands.give_up_seat = None
        commands.receive(nonsense(rng, heard))
        commands.run(" ".join(rng.sample(WORDS.split(), rng.choice([1, 1, 2, 3]))))
        assert all(line.isprintable() for line in said)
