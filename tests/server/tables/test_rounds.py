from dataclasses import replace

import pytest

from maumau_protocol import events, requests
from maumau_protocol.cards import ranks_in
from maumau_protocol.requests import Adjust, Join, Leave, Start
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings
from maumau_server.saved_format import ALL_TIME, Match, SavedTable, Tally
from maumau_server.tables import rounds
from tests.support.party import Party, set_dealer
from tests.support.stores import ANN, BO, CY, ROBO, board
from tests.support.tables import NO_CALLS, TWO, let_win, restart_unseen, seated, win

PLACES = Rules(hand_size=2, play_on=True, call="off")


def first_out(rules=PLACES):
    party = Party(rules)
    ann, bo, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    party.deal("AH KH", "KS 9S", "10S 10C", pile="7D 8D")
    ann.play("AH")
    ann.play("KH")
    return party, ann, bo, cy


def test_whoever_is_out_watches_and_the_result_has_the_places():
    party, ann, bo, cy = first_out()
    assert (ann.model.hand, ann.model.round.out, ann.draw()) == (None, (0,), "not_in_round")
    restart_unseen(party)
    bo.play("KS")
    cy.play("10S")
    bo.play("9S")
    assert ann.model.table.result.places == (0, 1, 2)
    assert [s.name for s in party.store.scores(ALL_TIME) if s.wins] == ["Ann"]


def test_whoever_is_out_may_leave_and_keeps_the_win():
    party, ann, bo, _ = first_out()
    assert ann.ask(Leave()) is None
    restart_unseen(party)
    party.finish_round()
    assert (bo.model.table.result.winner, bo.model.table.result.points[0]) == (0, 0)


@pytest.mark.parametrize(
    ("rule", "goes", "deals"),
    [
        ("loser", None, "Cy"),
        ("winner", None, "Ann"),
        ("loser", "Cy", "Ann"),
        ("rotate", None, "Ann"),
    ],
)
def test_the_rules_name_the_next_dealer(rule, goes, deals):
    party, ann, bo, cy = first_out(replace(PLACES, next_dealer=rule))
    bo.play("KS")
    cy.play("10S")
    bo.play("9S")
    restart_unseen(party)
    if goes:
        cy.send(Leave())
    ann.send(Start())
    assert ann.model.table.players[ann.saw(events.Dealt)[-1].dealer] == deals


def test_a_game_that_cannot_end_does_not_hang_its_table():
    only_one_wins = {rank: {"wins": False} for rank in ("7", "8", "9", "10", "J", "Q", "K", "A")}
    rules = Rules(hand_size=12, cards=only_one_wins | {"7C": {"wins": True, "draw": 10}})
    party = Party(replace(rules, must_play=True), seed=3)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    while not (ann.model.table.result and ann.model.table.result.stopped):
        assert ann.model.table.finished < 30
        ann.send(Start())
        party.finish_round()


def by_a_league_of_one(party, ann):
    ann.send(requests.OpenTournament(format="league", bots="casual"))
    ann.send(requests.StartTournament())
    ann.send(requests.Withdraw())


def by_leaving(party, ann):
    ann.send(Leave())


def by_taking_the_other_along(party, ann):
    ann.send(requests.OpenTournament())
    party.guests[1].send(requests.EnterTournament())
    ann.send(requests.StartTournament())


@pytest.mark.parametrize("bots", [0, 1])
@pytest.mark.parametrize("go", [by_leaving, by_a_league_of_one, by_taking_the_other_along])
def test_whoever_chooses_to_go_pays_for_the_hand(go, bots):
    party = Party(NO_CALLS)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    for _ in range(bots):
        ann.send(requests.AddBot())
    party.deal(*["10S QS", "AH KH", "7S 8S"][: 2 + bots], pile="7C 8C 7D 8D")
    go(party, ann)
    let_win(party, party.guests[1])
    (line,) = (score for score in party.store.scores(1) if score.name == "Ann")
    assert (line.wins, line.points >= 20) == (0, True)


@pytest.mark.parametrize("table", ["Main", "Attic"])
def test_leaving_a_round_to_the_bots_still_counts_as_a_loss(table):
    party = Party()
    ann = party.guest("Ann", Join(table, create=True))
    for request in (requests.AddBot(), requests.AddBot(), Start(), Leave()):
        ann.send(request)
    party.wait(61)
    assert board(party)["Ann"] == (1, 0)


def stars(party):
    return {score.name: score.stars for score in party.store.scores(ALL_TIME)}


def test_a_win_earns_a_star_for_each_other_person_and_none_for_a_bot():
    party = Party(NO_CALLS)
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.AddBot())
    win(party, ann, "AH KH", "7S 8S", "9S 10S", "9C 10C")
    assert stars(party) == {"Ann": 2, "Bo": 0, "Cy": 0, "Robo": 0}
    assert ann.model.table.result.stars == 2


def test_what_a_stand_in_wins_after_a_ban_counts_only_for_the_match():
    party = Party(NO_CALLS)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=3))
    win(party, ann, "AH KH", "7S 8S")
    party.order("ban Bo")
    for _ in range(2):
        win(party, None, "7S 8S", "AH KH")
    assert (board(party), stars(party)) == ({"Ann": (3, 1), "Bo": (1, 0)}, {"Ann": 1, "Bo": 0})
    assert ann.model.table.winners == ("Bo",)


def test_the_deal_moves_clockwise_and_the_score_runs():
    party, ann, *_ = seated(names=["Ann", "Bo", "Cy"])
    for _ in range(4):
        ann.send(Start())
        assert ann.ask(Start()) == "round_running"
        party.finish_round()
    dealers = [dealt.dealer for dealt in ann.saw(events.Dealt)]
    assert dealers == [(dealers[0] + n) % 3 for n in range(4)]
    ends, seats = ann.saw(events.RoundEnded), ann.model.table.seats
    assert [seat.points for seat in seats] == [sum(end.points[n] for end in ends) for n in range(3)]
    assert [seat.wins for seat in seats] == [[e.winner for e in ends].count(s.name) for s in seats]


def test_the_first_dealer_is_drawn_by_lot():
    def first_dealer(seed):
        _, ann, *_ = seated(names=["Ann", "Bo", "Cy"], seed=seed)
        ann.send(Start())
        return ann.saw(events.Dealt)[0].dealer

    assert set(map(first_dealer, range(20))) == {0, 1, 2}


@pytest.mark.parametrize("rank", ranks_in(32))
def test_a_win_on_each_rank_is_stored_once(rank):
    party, ann, bo = seated(replace(TWO, again_rank="none" if rank == "A" else "A"))
    first, top, answer = ("KH", "KD", "10H") if rank in ("9", "A") else ("9H", "9D", "AH")
    party.deal(f"{first} {rank}H", f"{answer} 7C", top=top)
    ann.play(first, call=True)
    bo.play(answer, call=True)
    party.play_until(lambda: ann.model.legal)
    assert ann.play(f"{rank}H") is None
    party.wait(100)
    assert [info.winner for info in party.store.rounds(None, 10)] == ["Ann"]
    assert [(s.name, s.rounds, s.wins) for s in party.store.scores(ALL_TIME)] == [
        ("Ann", 1, 1),
        ("Bo", 1, 0),
    ]


def test_leaving_a_bad_hand_brings_no_fresh_one_and_no_better_score():
    party, ann, bo, cy = seated(names=["Ann", "Bo", "Cy"])
    party.deal("AH KH", "JS JC", "7C 8C")
    bo.send(Leave())
    assert bo.model.lobby
    bo.send(Join())
    assert bo.model.hand is None
    ann.play("AH")
    ann.play("KH")
    assert {seat.name: seat.points for seat in cy.model.table.seats} == {
        "Ann": 0,
        "Bo": 40,
        "Cy": 15,
    }


def test_a_leaver_pays_no_less_than_the_worst_hand():
    party, ann, bo, _ = seated(names=["Ann", "Bo", "Cy"])
    party.deal("AH KH", "7C 8C", "JS JC")
    bo.send(Leave())
    ann.play("AH")
    ann.play("KH")
    assert ann.model.table.result.points == (0, 40, 40)


def test_the_deal_goes_to_the_same_player_when_someone_before_them_leaves():
    party, ann, bo, _cy, _di = seated(names=("Ann", "Bo", "Cy", "Di"))
    set_dealer(party.table, 2)
    ann.send(Leave())
    bo.send(Start())
    assert bo.model.table.players[bo.saw(events.Dealt)[-1].dealer] == "Cy"


def test_places_begin_with_the_first_round_and_stay_once_the_match_is_over():
    state = SavedTable(1, "Main", Settings(), seats=(ANN, BO, CY), dealt=(ANN, BO))
    assert rounds.places(state) == {}
    state = replace(state, match=Match(1, (Tally("Ann", 0, 9), Tally("Bo", 1, 0))))
    assert rounds.places(state) == {"Bo": 1, "Ann": 2}
    state, ended = rounds.end_match(state)
    assert ended.winners == ("Bo",)
    assert rounds.places(replace(state, seats=(ANN,))) == {"Bo": 1, "Ann": 2}


@pytest.mark.parametrize(("people", "winners"), [([ANN], ()), ([ANN, BO], ("Robo",))])
def test_a_bot_that_is_left_wins_only_a_match_of_several_people(people, winners):
    tallies = tuple(Tally(seat.name, owner=seat.player) for seat in (*people, ROBO))
    state = SavedTable(1, "Main", Settings(), seats=(ROBO,), dealt=(ROBO,), match=Match(1, tallies))
    assert rounds.end_match(state)[1].winners == winners


@pytest.mark.parametrize(
    ("stage", "seats", "winners", "decided"),
    [
        (0, (ANN,), (), False),
        (1, (ANN,), (), True),
        (1, (ANN, BO), (), False),
        (1, (ANN,), ("Ann",), False),
    ],
)
def test_only_a_heat_is_decided_before_its_first_round(stage, seats, winners, decided):
    state = SavedTable(1, "Main", Settings(match_rounds=3), stage=stage, seats=seats)
    assert rounds.is_decided(replace(state, match=Match(winners=winners))) == decided
