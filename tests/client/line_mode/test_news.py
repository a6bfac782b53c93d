"""What line mode says of a message, and what it does not repeat."""

from dataclasses import replace

import pytest

from maumau_client.text import tournaments
from maumau_client.text.words import Words
from maumau_protocol import Offline, events, replies, requests
from maumau_protocol.views import Heat, Legal, Result, RoundInfo, Stage, Standing
from tests.client.state.models import hand, round_view, seats, table, tournament
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.situations import record_requests

spoken = Words("en", spoken=True)


def update(*happened, **fields):
    return replies.Update(
        seq=1, events=happened, **{"table": table(), "round": round_view(), "hand": hand()} | fields
    )


@pytest.fixture
def ann(tmp_path):
    ann = Listener(Party(), tmp_path)
    ann.on_message(update())
    return ann


def told(ann, message):
    ann.said.clear()
    ann.on_message(message)
    return list(ann.said)


@pytest.mark.parametrize(
    ("message", "line"),
    [
        (update(round=round_view(catchable=(1,))), spoken("catchable", name="Bo")),
        (update(round=round_view(next=0)), spoken("turn.you_are_next")),
        (update(hand=hand(jump="KH")), spoken("turn.jump_in.spoken", card=spoken.card("KH"))),
        (update(table=table(bot_delay=7)), spoken("plain.pace", seconds=7)),
        (update(table=table(id=99, name="Attic")), spoken("plain.table", name="Attic")),
        (update(table=table(seats=seats(Ann={"stand_in": True}))), spoken("plain.stand_in")),
        (
            update(table=table(seats=seats(Ann={"moves_to": "B"}))),
            spoken("waiting.moves_to.later", table="B"),
        ),
        (
            update(round=round_view(phase="drawn"), hand=hand(legal=Legal(can_pass=True))),
            spoken("turn.drawn_misfit"),
        ),
        (replies.Party("LAN"), spoken("server.party", title="LAN")),
        (tournament("open"), spoken("plain.may_enter")),
        (tournament("open", opener="Ann"), spoken("plain.may_start")),
        (tournament("open", entrants=("Ann",)), spoken("tournament.entered")),
        (tournament("cancelled"), spoken("tournament.cancelled")),
    ],
)
def test_news_is_told_once(ann, message, line):
    assert line in told(ann, message)
    assert told(ann, message) == []


@pytest.mark.parametrize(("opener", "hears"), [("Ann", True), ("Bo", False)])
def test_only_whoever_starts_a_tournament_hears_of_each_entry(ann, opener, hears):
    ann.on_message(replies.Party())
    opened = tournament("open", opener=opener)
    ann.on_message(opened)
    entered = replace(opened, entrants=("Cy",), mid_round=("Cy",))
    busy = f"{tournaments.mid_round(spoken, entered)} {spoken('plain.start_or_wait')}"
    assert told(ann, entered) == [spoken("tournament.open", count=1), busy] * hears


def test_dropping_out_of_a_tournament_is_told(ann):
    ann.on_message(tournament(entrants=("Ann",)))
    assert told(ann, tournament()) == [spoken("waiting.out")]


def test_a_hand_is_read_out_when_it_is_swapped(ann):
    cards = spoken("plain.hand", cards=f"{spoken.card('8S')}, {spoken.card('KH')}")
    assert cards in told(ann, update(events.Swapped(1, 0)))
    assert cards not in told(ann, update(events.Swapped(1, 2)))


def test_a_result_names_the_cards_left_and_the_loser(ann):
    result = Result(1, 2, "9H", ((), ("KH",), ()), (0, 4, 0), places=(2, 0, 1))
    ended = update(
        events.RoundEnded(1, "Cy", result.points), table=table(result=result), round=None, hand=None
    )
    order = ", ".join(f"{spoken.place(n)} {name}" for n, name in [(1, "Cy"), (2, "Ann"), (3, "Bo")])
    assert told(ann, ended)[:2] == [
        spoken("plain.left_with", name="Bo", cards=spoken.card("KH"), count=4),
        spoken("plain.places", places=order, loser="Bo"),
    ]


def test_twenty_rounds_are_listed_at_most(ann):
    rounds = tuple(RoundInfo(n, "T", 0, 2, "Bo") for n in range(21))
    assert told(ann, replies.Rounds(())) == [spoken("nothing_yet")]
    assert told(ann, replies.Rounds(rounds)) == [
        spoken("plain.round", number=n, table="T", winner="Bo") for n in range(20)
    ]


def test_a_break_and_its_end_are_told(ann):
    welcome = replace(ann.model.welcome, saving=False)
    assert told(ann, Offline()) == [spoken("plain.offline")]
    assert told(ann, welcome) == [
        spoken("plain.online", name="Ann"),
        spoken("notice.saving_stopped"),
    ]


@pytest.mark.parametrize(
    ("action", "argument", "sent"),
    [
        ("scores", "", [requests.AskScores()]),
        ("scores", "2", [requests.AskScores(2)]),
        ("scores", "two", []),
        ("scores", "1234567890", []),
        ("replays", "", [requests.AskRounds()]),
        ("replays", "before 7", [requests.AskRounds(7)]),
        ("replays", "7", [requests.AskReplay(7)]),
        ("replays", "7 bot", [requests.AskReplay(7)]),
        ("replay", "bot", [requests.AskReplay(5)]),
        ("replay", "7", []),
    ],
)
def test_what_a_command_asks_the_server(ann, action, argument, sent):
    ann.on_message(update(table=table(result=Result(5, 0, "9H", (), ())), round=None, hand=None))
    asked = record_requests(ann)
    ann.commands.run(f"{spoken.command(action)} {argument}")
    assert asked == sent


def test_a_finished_table_hears_that_it_is_through(ann):
    heat, other = Heat("Main", (Standing("Ann"), Standing("Bo"))), Heat("B", ())
    ann.on_message(tournament(stages=(Stage((heat, other), 1),)))
    ann.on_message(update(table=table(stage=1, host=None, winners=("Ann",)), round=None, hand=None))
    decided = tournament(stages=(Stage((replace(heat, done=True), other), 1),))
    assert told(ann, decided) == [spoken("waiting.through")]
    assert told(ann, decided) == []
