"""What the model makes of each state and message."""

import pytest

from maumau_client.state.model import Entry, moves_my_hand
from maumau_client.state.plays import Draft, options, questions, whole_set
from maumau_protocol import events, replies
from maumau_protocol.views import (
    CardNote,
    Heat,
    LeagueStanding,
    Legal,
    SeatView,
    Settings,
    Stage,
    Standing,
)
from tests.client.state.models import hand, model_with, round_view, seats, table, tournament
from tests.support.english import english

MATCH = Settings(match_rounds=3)
PLACED, OUT = {"place": 1}, {"place": 2, "out": True}


def knockout(*standings, done):
    return tournament(stages=(Stage((), 9), Stage((Heat("T", standings, done=done),), 1)))


def crowd(count, **last):
    return table(seats=(*(SeatView(f"P{n}") for n in range(count - 1)), SeatView("Z", **last)))


ANN, BO = Standing("Ann"), Standing("Bo")


@pytest.mark.parametrize(
    ("question", "state", "answer"),
    [
        ("in_match", {"table": table(settings=MATCH, seats=seats(Ann=PLACED))}, True),
        ("in_match", {"table": table(settings=MATCH)}, False),
        ("in_match", {"table": table(settings=MATCH, seats=seats(Ann=OUT))}, False),
        ("in_match", {"table": table(seats=seats(Ann=PLACED))}, False),
        (
            "in_match",
            {"table": table(settings=MATCH, seats=seats(Ann=PLACED), winners=("Bo",))},
            False,
        ),
        (
            "deals_next",
            {"table": table(settings=MATCH, host="Bo", seats=seats(Ann=PLACED, Bo=OUT))},
            True,
        ),
        ("deals_next", {"table": table(settings=MATCH, host="Bo", seats=seats(Ann=PLACED))}, False),
        (
            "runs_table",
            {"table": table(host="Bo"), "party": replies.Party(organisers=("Ann",))},
            True,
        ),
        ("runs_table", {"table": None, "party": replies.Party(organisers=("Ann",))}, False),
        ("is_crowded", {"table": crowd(7)}, True),
        ("is_crowded", {"table": crowd(7, bot="casual")}, False),
        ("is_crowded", {"table": crowd(7, removed=True)}, False),
        ("stood_in", {"table": table(seats=seats(Ann={"stand_in": True}))}, True),
        ("may_pass", {"hand": hand(legal=Legal(can_pass=True))}, True),
        ("may_pass", {"hand": hand(legal=Legal())}, False),
        ("twin", {"hand": hand(jump="KH")}, "KH"),
        ("twin", {"hand": hand(jump="KH"), "online": False}, None),
        ("is_next", {"round": round_view(next=0)}, True),
        ("is_next", {"round": round_view(next=0, waiting=(0, 1, 1))}, True),
        ("is_next", {"round": round_view(next=0, waiting=(1, 0, 0))}, False),
        ("is_next", {"round": round_view(next=0, counts=(2, 3, 0))}, False),
        ("is_next", {}, False),
        ("may_go_back", {"table": table(stage=1), "round": None}, True),
        ("may_go_back", {"table": table(stage=1)}, False),
        ("may_go_back", {"round": None}, False),
        ("in_tournament", {"tournament": tournament("open", entrants=("Ann",))}, True),
        ("in_tournament", {"tournament": tournament("over", entrants=("Ann",))}, False),
        ("in_tournament", {"tournament": tournament(standings=(LeagueStanding("Ann"),))}, True),
        ("in_tournament", {"tournament": tournament(standings=(LeagueStanding("Bo"),))}, False),
        ("in_tournament", {"tournament": knockout(BO, ANN, done=False)}, True),
        ("in_tournament", {"tournament": knockout(BO, ANN, done=True)}, False),
        ("in_tournament", {"tournament": knockout(ANN, BO, done=True)}, True),
        (
            "in_tournament",
            {"tournament": knockout(Standing("Ann", withdrawn=True), done=False)},
            False,
        ),
        ("may_enter", {"tournament": tournament("open")}, True),
        ("may_enter", {"tournament": tournament("open", entrants=("Ann",))}, False),
        ("may_enter", {"tournament": tournament(stage_count=1)}, True),
        ("may_enter", {"tournament": tournament(stage_count=1, stages=(Stage((), 1),))}, False),
        ("may_enter", {"tournament": tournament("over", stage_count=1)}, False),
    ],
)
def test_what_follows_from_the_views(question, state, answer):
    assert getattr(model_with(**state), question) == answer


def test_the_notes_on_the_hand_fall_back_on_its_reason():
    model = model_with(hand=hand(notes=(CardNote("KH"),), why_not="only_drawn_card"))
    notes = [model.note_on(card) for card in ("KH", "8S", "7C")]
    assert notes == [CardNote("KH"), CardNote("8S", "only_drawn_card"), None]


def test_which_events_move_the_players_hand():
    happened = (
        events.Swapped(0, 1),
        events.Swapped(1, 0),
        events.Swapped(1, 2),
        events.Rotated(),
        events.Won(0),
    )
    assert [moves_my_hand(model_with(), Entry(e)) for e in happened] == [
        True,
        True,
        False,
        True,
        False,
    ]
    assert not any(moves_my_hand(model_with(hand=None), Entry(e)) for e in happened)


@pytest.mark.parametrize(
    ("then", "new_cards"),
    [
        (events.Played(1, "7H"), ("8S",)),
        (events.Drew(1), ("8S",)),
        (events.Played(0, "7H"), ()),
        (events.Rotated(), ()),
        (events.RoundBegan(2, ("Ann", "Bo")), ()),
    ],
)
def test_a_drawn_card_is_new_until_the_player_plays_or_loses_it(then, new_cards):
    model = model_with()
    happened = events.Drew(0), events.Drew(0), then
    update = replies.Update(
        seq=1, events=happened, table=None, round=round_view(), hand=hand(drawn=("KH", "8S"))
    )
    assert [entry.drawn for entry in model.apply(update, 0)] == [("KH",), ("8S",), ()]
    assert model.new_cards == new_cards


def test_a_champion_is_crowned_once_for_each_tournament():
    model, crowned = model_with(), []
    for now, (number, champion) in enumerate([(1, None), (1, "Bo"), (1, "Bo"), (2, "Bo")], 10):
        model.apply(tournament(number=number, champion=champion), now)
        crowned.append(model.crowned_at)
    assert crowned == [0, 11, 11, 13]


def test_only_a_change_to_the_pause_is_logged():
    model, paused = model_with(), replies.Party(paused=True)
    sent = [replies.Party("LAN"), paused, paused, replies.Party()]
    assert [len(model.apply(party, 0)) for party in sent] == [0, 1, 0, 1]


def test_a_set_begins_with_a_card_that_fits():
    model = model_with(hand=hand(legal=Legal(("KS", "KH"), sets=(("KH", "KC", "KS"),))))
    assert whole_set(model, "KC") == ("KH", "KC", "KS")
    assert whole_set(model, "KS") == ("KS", "KC", "KH")
    assert whole_set(model, "8S") == ("8S",)


@pytest.mark.parametrize(
    ("draft", "note", "counts", "asked"),
    [
        (Draft(("KH",)), None, (1, 1, 1), ["wish"]),
        (Draft(("KH",), wish="C"), None, (1, 1, 1), []),
        (Draft(("KS", "KH")), None, (1, 1, 1), []),
        (Draft(("KH", "KC", "KS")), None, (1, 1, 1), ["wish", "demand", "swap_with"]),
        (Draft(("KH", "KS")), None, (1, 1, 0), ["wish", "demand"]),
        (Draft(("KH", "KS")), CardNote("KH", hands="swap"), (1, 1, 1), ["swap_with"]),
        (Draft(("KH", "KS")), CardNote("KH", hands="rotate"), (1, 1, 1), []),
    ],
)
def test_what_a_play_leaves_to_choose(draft, note, counts, asked):
    legal = Legal(("KH",), set_wish=("KS",), may_swap=("KS",), may_demand=("KS",))
    held = hand(legal=legal, notes=(CardNote("KH", wish=True),))
    assert questions(model_with(hand=held, round=round_view(counts=counts)), draft, note) == asked


@pytest.mark.parametrize(
    ("field", "offered"),
    [
        ("wish", [("C", "1", 0), ("D", "2", 0), ("H", "3", 0), ("S", "4", 1)]),
        ("demand", [(None, "0", 0), ("8", "8", 1), ("10", "1", 0), ("K", "k", 0)]),
        ("swap_with", [(2, "1", 0), (1, "2", 0)]),
    ],
)
def test_the_options_favour_the_cards_that_are_kept(field, offered):
    model = model_with(
        hand=hand(legal=Legal(ranks=("8", "10", "K"))), round=round_view(counts=(2, 4, 3))
    )
    found = options(english, model, Draft(("KH",)), field)
    assert [(each.value, each.key, each.merit) for each in found] == offered
    assert options(english, model_with(), Draft(("KH",)), field) == []
