from dataclasses import replace

import pytest

from maumau_protocol import events, requests
from maumau_protocol.requests import Adjust, Configure, Leave, Start
from maumau_protocol.rules import CLASSIC, Rules
from maumau_protocol.views import Result, Settings, SheetLine
from maumau_server.saved_format import ALL_TIME, Match, Player, SavedSeat, Tally
from maumau_server.tables import match
from tests.support.party import Party
from tests.support.tables import NO_CALLS, TWO, at_a_table, seated, win, wins_and_points

PAIR = ("Ann", "Bo")


def after(*rounds):
    score, seats = Match(), list(map(SavedSeat, PAIR))
    for points in rounds:
        score = match.scored(score, Settings(), seats, Result(1, points.index(0), "7H", (), points))
    return score


def test_reaching_the_points_exactly_ends_it():
    assert match.has_run_out(after((0, 50)), Settings(match_points=50), PAIR)
    assert not match.has_run_out(after((0, 50)), Settings(match_points=51), PAIR)


def test_players_level_on_points_and_wins_share_it():
    assert match.ended(after((0, 10), (10, 0)), PAIR, CLASSIC).winners == PAIR


def test_a_full_sheet_still_names_its_players():
    sheet = after(*[(0, 10)] * (match.SHEET_LINES + 2)).sheet
    assert [line.players for line in sheet] == [PAIR] + [()] * (match.SHEET_LINES - 1)


def test_a_new_length_starts_the_score_afresh():
    party = Party(TWO)
    ann, _ = map(party.guest, PAIR)
    ann.send(requests.Start())
    party.finish_round()
    ann.send(requests.Adjust(match_rounds=3))
    assert [(seat.wins, seat.points) for seat in ann.model.table.seats] == [(0, 0), (0, 0)]


def test_whoever_sits_down_during_the_last_round_cannot_win():
    party = Party(TWO)
    ann, bo = map(party.guest, PAIR)
    ann.send(requests.Adjust(match_rounds=2))
    for winner, hands in ((ann, ("AH KH", "7S 8S")), (bo, ("7S 8S", "AH KH"))):
        party.deal(*hands)
        if winner is bo:
            party.guest("Cy")
            party.play_until(lambda: bo.model.legal)
        winner.play("AH")
        winner.play("KH")
    assert ann.model.table.winners in (("Ann",), ("Bo",), PAIR)


def first_seat_wins(party, winner, *others):
    party.deal("AH KH", *others)
    winner.play("AH")
    winner.play("KH")


def totals(guest):
    return [seat.points for seat in guest.model.table.seats]


def test_a_winner_collects_the_most_points_win_and_the_leaderboard_stays_plain():
    party, ann, *_ = at_a_table(match_points=100, score="collect", cards={"K": {"bonus": 5}})
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    assert (totals(ann), ann.model.table.sheet[0].points) == ([60, 0, 0], (60, 0, 0))
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    assert ann.model.table.winners == ("Ann",)
    assert {s.name: s.points for s in party.store.scores(1)} == {"Ann": 0, "Bo": 30, "Cy": 80}


def test_a_late_joiner_starts_with_the_fewest_where_points_are_collected():
    score = Match(2, (Tally("Ann", 1, 50), Tally("Bo", 1, 20), Tally("Back", 0, 0)))
    names = ["Ann", "Bo", "Back", "New"]
    assert match.handicapped(score, Rules(score="collect"), names, PAIR)[1] == [Tally("New", 0, 20)]


@pytest.mark.parametrize(("had", "has"), [(30, 10), (5, 0)])
def test_a_bonus_comes_off_the_winners_total_down_to_nothing(had, has):
    seats, result = list(map(SavedSeat, PAIR)), Result(1, 0, "QH", (), (0, 9), bonus=20)
    score = match.scored(Match(1, (Tally("Ann", 0, had),)), Settings(), seats, result)
    assert (score.tallies[0].points, score.sheet[0].bonus) == (has, had - has)


def test_exactly_the_limit_goes_back_to_nothing_before_anyone_is_out():
    party, ann, *_ = at_a_table(match_points=40, exact_limit_resets=True, at_limit="out")
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    table = ann.model.table
    assert (totals(ann), table.sheet[0].reset, table.winners) == ([0, 15, 0], ("Cy",), ())
    assert not any(seat.out for seat in table.seats)


def test_whoever_reaches_the_limit_watches_and_the_last_one_left_wins():
    party, ann, _, cy = at_a_table(match_points=30, at_limit="out")
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    cy.send(requests.Leave())
    party.restart()
    for guest in party.guests:
        guest.connect()
    cy.send(requests.Join())
    di = party.guest("Di")
    ann.send(requests.Start())  # It would be Cy's deal.
    assert (cy.model.seat.out, cy.model.hand, di.model.seat.points) == (True, None, 15)
    assert ann.model.table.players == ("Ann", "Bo", "Di")
    while not ann.model.table.winners:
        party.finish_round()
        if not ann.model.table.winners:
            ann.send(requests.Start())
    left = tuple(seat.name for seat in ann.model.table.seats if not seat.out)
    assert ann.model.table.winners == left
    ann.send(requests.Start())
    assert len(ann.model.table.players) == 4


def test_if_all_who_are_left_reach_the_limit_at_once_they_are_ranked():
    score = Match(3, (Tally("Ann", 1, 120, out=True), Tally("Bo", 1, 110, out=True)))
    assert match.ended(score, PAIR, CLASSIC).winners == ("Bo",)


def test_the_last_one_left_also_wins_when_the_other_goes_home():
    party, ann, bo, _ = at_a_table(match_points=30, at_limit="out")
    first_seat_wins(party, ann, "7S 8S", "JS JC")
    bo.send(requests.Leave())
    assert ann.model.table.winners == ("Ann",)


def test_a_limit_rule_needs_a_limit_and_a_preset_brings_it():
    _, ann = at_a_table("Ann")
    assert ann.ask(requests.Adjust(Rules(at_limit="out"))) == "bad_settings"
    ann.send(requests.Adjust(preset="101_points"))
    assert ann.model.table.settings.match_points == 101


def leading_a_match(*bots):
    party = Party(NO_CALLS)
    ann, *others = party.guest("Ann"), *([] if bots else [party.guest("Bo")])
    for level in bots:
        ann.send(requests.AddBot(level))
    ann.send(Adjust(match_rounds=3))
    win(party, ann, "AH KH", "7S 8S")
    return party, ann, *others


def test_any_rule_of_play_concedes_a_match_but_no_time_or_look_does():
    _, ann, _ = leading_a_match()
    ann.send(Adjust(rules=replace(NO_CALLS, faces="swiss", name="Ours"), turn_seconds=20))
    assert wins_and_points(ann)["Ann"] == (1, 0)
    ann.send(Adjust(rules=replace(NO_CALLS, cards={"7": {"points": 0}})))
    assert ann.saw(events.MatchEnded) == [events.MatchEnded(("Bo",))]


@pytest.mark.parametrize("give_up", [Adjust(preset="party"), Leave()])
def test_a_match_against_bots_alone_is_given_up_without_a_winner(give_up):
    party, ann = leading_a_match("casual")
    ann.send(give_up)
    party.wait(61)
    assert not any(score.match_wins for score in party.store.scores(ALL_TIME))


def test_the_last_player_left_wins_the_match():
    _, ann, bo = leading_a_match()
    bo.send(Leave())
    assert ann.model.table.winners == ("Ann",)


def test_whoever_lasted_longer_is_placed_higher():
    party = Party()
    ann, *_ = map(party.guest, "ABCDEFGHI")
    ann.send(Adjust(preset="101_points"))
    out_after = {}
    while not ann.model.table.winners:
        next(guest for guest in party.guests if guest.model.is_host).send(Start())
        party.finish_round()
        for seat in ann.model.table.seats:
            if seat.out:
                out_after.setdefault(seat.name, ann.model.table.round)
    for seat in ann.model.table.seats:
        earlier = sum(last <= out_after.get(seat.name, 10**6) for last in out_after.values())
        assert seat.place == max(1, 10 - earlier - (not seat.out))


@pytest.mark.parametrize(("rank_by", "winner"), [("points", "Bo"), ("wins", "Ann")])
def test_a_match_ranks_as_the_rules_say(rank_by, winner):
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(Rules(hand_size=2, call="off", rank_by=rank_by), match_rounds=3))
    for _ in range(2):
        party.deal("AH KH", "7C 8C")
        ann.play("AH")
        ann.play("KH")
    party.deal("JS JC", "AH KH", pile="7C")
    ann.draw()
    party.wait(3)
    bo.play("AH")
    bo.play("KH")
    assert ann.model.table.winners == (winner,)
    assert {s.name for s in party.store.scores(ALL_TIME) if s.match_wins == 1} == {winner}


@pytest.mark.parametrize("length", [{"match_rounds": 3}, {"match_points": 60}])
def test_a_match_ends_with_a_winner_and_a_rematch_starts_afresh(length):
    party, ann, bo = seated()
    ann.send(Configure(Settings(TWO, **length)))
    while not bo.model.table.winners:
        assert all(seat.points < length.get("match_points", 999) for seat in bo.model.table.seats)
        ann.send(Start())
        party.finish_round()
    table = bo.model.table
    assert table.round == 3 or max(seat.points for seat in table.seats) >= 60
    assert table.winners == (min(table.seats, key=lambda seat: seat.points).name,)
    ann.send(Start())
    table = bo.model.table
    assert (table.round, table.winners, [seat.points for seat in table.seats]) == (1, (), [0, 0])


def test_joining_a_match_late_is_no_advantage():
    party, ann, bo = seated()
    ann.send(Configure(Settings(TWO, match_rounds=3)))
    ann.send(Start())
    party.finish_round()
    cy = party.guest("Cy")
    ann.send(Start())
    assert cy.model.seat.points == max(ann.model.seat.points, bo.model.seat.points) > 0


def test_a_late_joiner_starts_level_with_the_worst_who_still_play_and_is_told():
    party, ann, bo, cy = seated(names=["Ann", "Bo", "Cy"])
    ann.send(Configure(Settings(TWO, match_rounds=3)))
    party.deal("AH KH", "7C 8C", "JS JC")
    ann.play("AH")
    ann.play("KH")
    cy.send(Leave())
    di = party.guest("Di")
    ann.send(Start())
    assert (di.model.seat.points, bo.saw(events.JoinedLate)) == (15, [events.JoinedLate("Di", 15)])


def test_the_score_sheet_names_the_players_where_they_change():
    party, ann, _ = seated()
    for name in ("", "", "Cy"):
        if name:
            party.guest(name)
        ann.send(Start())
        party.finish_round()
    sheet = ann.model.table.sheet
    assert [line.players for line in sheet] == [("Ann", "Bo"), (), ("Ann", "Bo", "Cy")]
    ends = ann.saw(events.RoundEnded)
    assert [(line.winner, line.points) for line in sheet] == [(e.winner, e.points) for e in ends]


def test_matches_rank_by_points_or_by_wins():
    tallies = [(1, 10), (2, 10), (3, 50), (3, 40)]
    for rules, order in (
        (CLASSIC, [1, 0, 3, 2]),
        (Rules(rank_by="wins"), [3, 2, 1, 0]),
        (Rules(score="collect"), [2, 3, 1, 0]),
    ):
        ranked = sorted(tallies, key=lambda tally: rules.rank_key(*tally))
        assert ranked == [tallies[index] for index in order]


def test_a_match_is_live_from_its_first_result_until_it_is_won():
    scores = Match(), Match(1), Match(2, winners=("Ann",))
    assert [match.is_live(score, Settings(match_rounds=2)) for score in scores] == [
        False,
        True,
        False,
    ]
    assert not match.is_live(Match(1), Settings())


def test_each_score_stays_with_its_owner_when_namesakes_come_and_go():
    first, second, third = (Player("Ann", token) for token in "123")
    line = SheetLine(1, "Ann", (0, 5), PAIR, reset=("Ann",))
    score = Match(1, (Tally("Ann", 1, 0, first), Tally("Bo", 0, 5)), ("Ann",), (line,))
    assert match.relabelling(score, first) == match.relabelling(score, Player("Bo", "4")) == {}
    score = match.relabelled(score, match.relabelling(score, second))
    assert (score.tallies[0].name, score.winners) == ("Ann (2)", ("Ann (2)",))
    assert score.sheet == (SheetLine(1, "Ann (2)", (0, 5), ("Ann (2)", "Bo"), reset=("Ann (2)",)),)
    score = Match(2, (*score.tallies, Tally("Ann", 0, 9, second)))
    assert match.relabelling(score, third) == {"Ann": "Ann (3)"}
    assert match.relabelling(score, first) == {"Ann (2)": "Ann", "Ann": "Ann (3)"}


def test_a_late_joiner_is_raised_to_the_worst_but_never_lowered():
    tallies = Tally("Ann", 1, 5), Tally("Bo", 1, 20), Tally("Cy", 0, 20), Tally("Di", 0, 30)
    _, raised = match.handicapped(Match(2, tallies), TWO, ["Ann", "Bo", "Cy", "Di", "Ed"], PAIR)
    assert raised == [Tally("Ed", 0, 20)]
    assert match.handicapped(Match(), TWO, PAIR, ()) == (Match(), [])


def test_a_round_notes_who_is_out_and_when():
    settings = Settings(Rules(at_limit="out"), match_points=10)
    seats = [SavedSeat("Ann", "hash"), SavedSeat("Robo", bot="casual"), SavedSeat("Cy")]
    score = match.scored(Match(2), settings, seats, Result(1, 0, "7H", (), (0, 10, 9)))
    assert score.tallies == (
        Tally("Ann", 1, 0, Player("Ann", "hash")),
        Tally("Robo", 0, 10, Player("Robo"), out=True, out_after=3),
        Tally("Cy", 0, 9),
    )
