"""Results belong to players, and no power or way of leaving changes one for the better."""

from collections import Counter
from dataclasses import replace

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import Adjust, Join, Leave, ManageTable, Organise, Remove, Start
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings
from maumau_server.saved_format import ALL_TIME, Setup
from tests.server.test_tournament import QUICK, view
from tests.support.party import Party

TWO = Rules(hand_size=2, call="off")
STRANGER = "the-token-of-a-stranger"


def let_win(party, winner):
    """Whoever holds `AH KH` plays them, and the others only draw."""
    for _ in range(200):
        if not party.table.running:
            return
        mover = next((g for g in party.guests if g.connection and g.model.legal), None)
        if mover is None:
            party.wait(1)
        elif mover is winner:
            mover.play("AH" if "AH" in mover.cards else "KH")
        else:
            mover.draw() if mover.model.legal.can_draw else party.wait(3)
    raise AssertionError("the round goes on")


def win(party, winner, *hands):
    party.deal(*hands, pile="7C 8C 7D 8D")
    let_win(party, winner)


def board(party, number=ALL_TIME):
    return {s.name: (s.rounds, s.wins) for s in party.store.scores(number)}


def totals(guest):
    return {seat.name: (seat.wins, seat.points) for seat in guest.model.table.seats}


# Names


def ann_wins_and_goes(**length):
    party = Party(TWO)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(**length))
    win(party, ann, "AH KH", "7S 8S")
    ann.send(Leave())
    ann.drop()
    return party, ann, bo


def test_a_stranger_with_a_free_name_gets_none_of_its_results():
    party, ann, bo = ann_wins_and_goes()
    stranger = party.guest("Ann", token=STRANGER)
    assert totals(bo)["Ann"] == (0, 0)
    assert bo.model.table.sheet[0].winner == "Ann (2)"
    win(party, bo, "AH KH", "7S 8S")
    stranger.send(requests.AskScores())
    assert stranger.last(replies.Scores).you == "Ann (2)"
    assert board(party) == {"Ann": (1, 1), "Ann (2)": (1, 0), "Bo": (2, 1)}

    stranger.send(Leave())
    stranger.drop()
    party.restart()
    bo.connect()
    ann.connect().send(Join("Main"))
    assert totals(bo)["Ann"] == (1, 0)


def test_a_name_is_held_while_its_match_runs_and_no_longer():
    party = Party(TWO)
    ann, bo, _ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(Adjust(match_rounds=2))
    win(party, ann, "AH KH", "7S 8S", "9S 10S")
    ann.send(Leave())
    ann.drop()
    party.restart()
    assert party.guest("Ann", token=STRANGER).last(replies.Bye).code == "name_taken"
    bo.connect().send(Start())
    party.finish_round()
    assert party.guest("Ann", token=STRANGER).model.seat.wins == 0


def league(count, seed=0, **plan):
    party = Party(seed=seed)
    guests = [party.guest(f"P{n}", None) for n in range(count)]
    guests[0].send(requests.OpenTournament(QUICK, rounds=1, format="league", **plan))
    for guest in guests[1:]:
        guest.send(requests.EnterTournament())
    guests[0].send(requests.StartTournament())
    return party, guests


def test_a_stranger_cannot_take_a_league_score():
    party, guests = league(4)
    party.play_until(lambda: view(party).stages[0].heats[0].done)
    leader = next(guest for guest in guests if guest.name == view(party).standings[0].name)
    leader.send(requests.Withdraw())
    leader.drop()
    party.restart()
    assert party.guest(leader.name, None, STRANGER).last(replies.Bye).code == "name_taken"
    assert leader.connect().ask(requests.EnterTournament()) is None


def test_a_move_code_carries_the_results_along():
    party = Party(TWO)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=3))
    win(party, ann, "AH KH", "7S 8S")
    new = party.guest("Ann", token=STRANGER, move_code=party.order("move Ann").secret)
    win(party, new, "AH KH", "7S 8S")
    assert (board(party)["Ann"], totals(bo)["Ann"]) == ((2, 2), (2, 0))


def test_the_organiser_joins_two_lines_of_one_person():
    party, _, bo = ann_wins_and_goes()
    again = party.guest("Ann", token=STRANGER)
    win(party, again, "7S 8S", "AH KH")
    party.order("organiser Ann")
    again.send(Organise("merge", "Bo into Ann (2)"))
    assert again.last(replies.Organised).code == "own_result"
    assert party.order("merge ann (2) into Ann").code == "done"
    win(party, bo, "AH KH", "7S 8S")
    assert board(party) == board(party, 1) == {"Ann": (3, 2), "Bo": (3, 1)}


def test_a_line_without_an_owner_goes_to_whoever_first_comes_with_its_name():
    party, _, bo = ann_wins_and_goes()
    party.store.db.execute("DELETE FROM owners WHERE name = 'ann'")
    party.guest("ANN", None, STRANGER).drop()
    party.guest("Ann", token=STRANGER * 2)
    win(party, bo, "AH KH", "7S 8S")
    assert board(party) == {"Ann": (1, 1), "Ann (2)": (1, 0), "Bo": (2, 1)}


def test_a_hidden_name_stays_hidden_under_a_new_token():
    party, _, bo = ann_wins_and_goes()
    party.order("hide Ann")
    party.guest("Ann", token=STRANGER)
    win(party, bo, "AH KH", "7S 8S")
    assert list(board(party)) == ["Bo"]


# Powers


def last_round_for_a_losing_host(deal=True):
    """Ann hosts and organises. Bo leads by far, and is about to win the last round too."""
    party = Party(TWO)
    ann, bo = party.guest("Ann", ip="192.0.2.1"), party.guest("Bo", ip="192.0.2.2")
    party.order("organiser Ann")
    ann.send(Adjust(match_rounds=2))
    win(party, bo, "JS JC", "AH KH")
    if deal:
        party.deal("7S 8S", "AH KH", pile="7C 8C 7D 8D")
    return party, ann, bo


POWERS = [
    Remove("Bo"),
    Organise("kick", "Bo"),
    Organise("ban", "Bo"),
    Organise("mute", "Bo"),
    Organise("pause"),
    Adjust(match_rounds=5),
    Adjust(match_points=1),
    Adjust(Rules(hand_size=2, score="collect")),
    Adjust(turn_seconds=0.01),
    requests.AddBot(),
    *(ManageTable(do) for do in ("pause", "call_off", "shuffle", "lock")),
    ManageTable("pass_host", "Bo"),
    ManageTable("learning", "Ann"),
    Leave(),
]


@pytest.mark.parametrize("mid_round", [True, False])
@pytest.mark.parametrize("power", POWERS, ids=repr)
def test_no_power_takes_a_match_from_its_leader(power, mid_round):
    party, ann, bo = last_round_for_a_losing_host(mid_round)
    watcher = party.guest("Wes", Join(watch=True))
    ann.send(power)
    party.wait(61)
    bo.send(ManageTable("resume"))
    party.order("resume")
    party.restart()
    for guest in party.guests:
        guest.connect()
    if not party.table.running and not watcher.saw(events.MatchEnded):
        names = [seat.name for seat in party.table.state.seats]
        if len(names) < 2:
            ann.send(Join("Main"))
        names = [seat.name for seat in party.table.state.seats]
        others = iter(["7S 8S", "10S QS"])
        hands = ["AH KH" if name == "Bo" else next(others) for name in names]
        party.deal(*hands, pile="7C 8C 7D 8D")
    let_win(party, bo)
    assert watcher.saw(events.MatchEnded) == [events.MatchEnded(("Bo",))]
    lines = {score.name: score for score in party.store.scores(ALL_TIME)}
    assert (lines["Ann"].wins, lines["Bo"].points, lines["Bo"].match_wins) == (0, 0, 1)


def test_a_removed_seat_goes_with_the_round_which_counts_as_it_falls():
    party = Party(TWO)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("AH KH", "JS JC")
    ann.send(Remove("Bo"))
    assert (bo.model.table, ann.model.seat_of("Bo").removed) == (None, True)
    ann.play("AH")
    ann.play("KH")
    assert (list(totals(ann)), board(party)) == (["Ann"], {"Ann": (1, 1), "Bo": (1, 0)})


def test_whoever_is_let_back_in_takes_over_from_the_stand_in():
    _, ann, bo = last_round_for_a_losing_host()
    ann.send(Remove("Bo"))
    ann.send(ManageTable("let_in", "Bo"))
    bo.send(Join("Main"))
    assert (bo.cards, totals(bo)["Bo"], bo.model.seat.removed) == (["AH", "KH"], (1, 0), False)


def test_a_bot_that_is_about_to_win_can_be_neither_removed_nor_weakened():
    party = Party(TWO, bots=["normal"])
    ann = party.guest("Ann")
    party.deal("AH KH", "7S 8S")
    ann.send(requests.SetBot("Robo", "random"))
    ann.send(Remove("Robo"))
    party.finish_round()
    ann.send(requests.AskScores())
    assert board(party) == {"Robo": (1, 1), "Ann": (1, 0)}
    assert [line.level for line in ann.last(replies.Scores).versus] == ["normal"]


def test_anyone_may_end_a_pause_after_a_minute_and_then_it_stays_ended():
    party, ann, bo = last_round_for_a_losing_host()
    ann.send(ManageTable("pause"))
    assert bo.ask(ManageTable("resume")) == "not_host"
    party.wait(60)
    assert (bo.ask(ManageTable("resume")), ann.ask(ManageTable("pause"))) == (None, "pause_used")


def test_a_round_that_is_called_off_shows_on_the_score_sheet():
    _, ann, bo = last_round_for_a_losing_host()
    ann.send(ManageTable("call_off"))
    assert [(line.round, line.called_off) for line in bo.model.table.sheet] == [(1, ""), (2, "Ann")]


@pytest.mark.parametrize("word", ["kick", "ban"])
def test_whoever_is_sent_away_from_a_tournament_keeps_their_place(word):
    party, guests = league(4)
    party.order(f"{word} P1")
    assert guests[0].model.seat_of("P1").stand_in
    party.play_until(lambda: view(party).champion)
    assert {row.name: row.stages for row in view(party).standings}["P1"] == 3


def test_an_organiser_cannot_cancel_a_tournament_that_they_play_in():
    party, guests = league(2)
    party.order("organiser P0")
    guests[0].send(Organise("tournament", "cancel"))
    assert (guests[0].last(replies.Organised).code, view(party).state) == ("own_result", "running")


# Ways of leaving


def by_leaving(party, ann):
    ann.send(Leave())


def by_a_league_of_one(party, ann):
    ann.send(requests.OpenTournament(format="league", bots="casual"))
    ann.send(requests.StartTournament())
    ann.send(requests.Withdraw())


def by_taking_the_other_along(party, ann):
    ann.send(requests.OpenTournament())
    party.guests[1].send(requests.EnterTournament())
    ann.send(requests.StartTournament())


@pytest.mark.parametrize("bots", [0, 1])
@pytest.mark.parametrize("go", [by_leaving, by_a_league_of_one, by_taking_the_other_along])
def test_whoever_chooses_to_go_pays_for_the_hand(go, bots):
    party = Party(TWO)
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


# Bans, mutes, clocks and byes


def test_a_ban_after_a_restart_asks_and_takes_no_neighbours_seat():
    party = Party()
    pest, neighbour = party.guest("Pest", ip="192.0.2.1"), party.guest("Nia", ip="192.0.2.1")
    party.guest("Lou", None, ip="192.0.2.1").drop()
    party.restart()
    pest.connect()
    answer = party.order("ban Pest")
    assert (answer.code, sorted(answer.names)) == ("shared_address", ["Lou", "Nia"])
    party.order("ban Pest --yes")
    assert neighbour.connect().model.seat


def test_a_seat_holder_gets_in_from_a_banned_address():
    party = Party()
    ann, _ = party.guest("Ann", ip="192.0.2.1"), party.guest("Pest", ip="192.0.2.2")
    party.order("ban Pest")
    ann.ip = "192.0.2.2"
    ann.drop()
    assert ann.connect().last(replies.Bye) is None


def test_a_mute_holds_under_another_name_and_for_all_that_they_could_name():
    party = Party()
    pest, neighbour = party.guest("Pest", None, ip="192.0.2.1"), party.guest("Nia", ip="192.0.2.1")
    party.order("mute Pest")
    pest.drop()
    party.restart()
    again, rude = party.guest("Angel", ip="192.0.2.1"), Rules(call_word="Fools")
    assert again.ask(Adjust(rude)) == again.ask(requests.OpenTournament(rude)) == "muted"
    assert again.ask(Adjust(preset="makao")) is None
    again.send(Leave())
    assert again.ask(requests.Say("hi")) == again.ask(Join("Fools", create=True)) == "muted"
    assert neighbour.connect().ask(requests.Say("hi")) is None


def test_one_round_under_a_wrong_clock_does_not_keep_a_party_going():
    party = Party(TWO)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    for offset in (10 * 365 * 86400, 0, 86400):
        party.store.clock = lambda offset=offset: 1e9 + offset
        win(party, ann, "AH KH", "7S 8S")
    assert [info.number for info in party.store.parties()] == [3, 2, 1]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("count", "size"), [(5, 2), (3, 2), (7, 4)])
def test_a_bye_goes_round(count, size, seed):
    party, _ = league(count, seed, table_size=size, stages=5, bots="casual")
    party.play_until(lambda: view(party).champion)
    byes = Counter(dict.fromkeys(view(party).entrants, 0))
    for stage in party.core.director.tournament.state.stages:
        for heat in (heat for heat in stage.heats if any(line.bot for line in heat.standings)):
            byes.update(line.name for line in heat.standings if not line.bot)
    assert max(byes.values()) - min(byes.values()) <= 1


@pytest.mark.parametrize("drawn", ["KH", "7C"])
def test_the_others_cannot_tell_whether_a_drawn_card_fits(drawn):
    def heard_by_bo(drawn):
        party = Party(TWO)
        ann, bo = party.guest("Ann"), party.guest("Bo")
        party.deal("7S 8S", "10S QS", pile=drawn)
        bo.heard.clear()
        ann.draw()
        if ann.model.legal.cards:
            ann.send(requests.Pass(ann.model.round.decision))
        party.play_until(lambda: bo.model.legal)
        return [(update.events, update.round.phase, update.round.turn) for update in bo.heard]

    assert heard_by_bo(drawn) == [((events.Drew(0),), "drawn", 0), ((events.Passed(0),), "play", 1)]


def test_main_keeps_its_rules_while_everyone_plays_elsewhere():
    party = Party()
    ann = party.guest("Ann")
    ann.send(Adjust(preset="skat"))
    settings = ann.model.table.settings
    ann.send(Leave())
    party.wait(3600)
    party.restart()
    ann.connect().send(Join("Main"))
    assert ann.model.table.settings == settings


def test_removing_the_leader_and_going_home_does_not_void_the_match():
    party, ann, _ = last_round_for_a_losing_host(deal=False)
    ann.send(Remove("Bo"))
    ann.send(Leave())
    party.wait(61)
    assert [score.name for score in party.store.scores(ALL_TIME) if score.match_wins] == ["Bo"]


def restart_with(party, settings):
    party.options = replace(party.options, setup=Setup(settings))
    party.restart()
    for guest in party.guests:
        guest.connect()


def test_new_flags_change_no_terms_of_a_running_match():
    party = Party(TWO)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=2))
    win(party, bo, "7S 8S", "AH KH")
    collecting = Settings(replace(TWO, score="collect"), match_rounds=2)
    restart_with(party, collecting)
    win(party, bo, "7S 8S", "AH KH")
    assert ann.model.table.winners == ("Bo",) and ann.model.rules == TWO
    restart_with(party, collecting)
    assert ann.model.table.settings == collecting


def test_new_flags_that_score_differently_begin_at_zero():
    party = Party(TWO)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    win(party, bo, "7S 8S", "AH KH")
    restart_with(party, Settings(replace(TWO, score="collect")))
    assert totals(ann) == {"Ann": (0, 0), "Bo": (0, 0)}


def test_a_stranger_does_not_inherit_the_seat_that_a_stand_in_keeps():
    party = Party(TWO)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=3))
    win(party, bo, "7S 8S", "AH KH")
    party.guest("Cy")
    ann.send(Start())
    ann.send(ManageTable("call_off"))
    party.order("kick Cy")
    assert party.guest("Cy", token=STRANGER).last(replies.Bye).code == "name_taken"


@pytest.mark.parametrize("lines", ["Robo into Ann", "Ann into Robo"])
def test_a_bot_is_not_merged(lines):
    party = Party(TWO, bots=["normal"])
    party.guest("Ann").send(Start())
    party.finish_round()
    before = party.store.scores(ALL_TIME)
    assert party.order(f"merge {lines}").code == "no_such_name"
    assert party.store.scores(ALL_TIME) == before


def test_a_hidden_name_does_not_hide_the_line_that_it_is_merged_into():
    party = Party(TWO)
    party.guest("Ann")
    win(party, party.guest("Rude"), "7S 8S", "AH KH")
    party.order("hide Rude")
    party.order("merge Rude into Ann")
    assert board(party) == {"Ann": (2, 1)}


def test_someone_who_is_muted_for_their_address_can_be_unmuted_alone():
    party = Party()
    bo = party.guest("Bo", ip="192.0.2.9")
    party.order("mute Bo")
    cy = party.guest("Cy", ip="192.0.2.9")
    assert party.order("unmute Cy").code == "done"
    assert [guest.ask(requests.Say("hi")) for guest in (bo, cy)] == ["muted", None]


# Who has won


def stars(party):
    return {score.name: score.stars for score in party.store.scores(ALL_TIME)}


def test_a_win_earns_a_star_for_each_other_person_and_none_for_a_bot():
    party = Party(TWO)
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.AddBot())
    win(party, ann, "AH KH", "7S 8S", "9S 10S", "9C 10C")
    assert stars(party) == {"Ann": 2, "Bo": 0, "Cy": 0, "Robo": 0}
    assert ann.model.table.result.stars == 2


def test_what_a_stand_in_wins_after_a_ban_counts_only_for_the_match():
    party = Party(TWO)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann.send(Adjust(match_rounds=3))
    win(party, ann, "AH KH", "7S 8S")
    party.order("ban Bo")
    for _ in range(2):
        win(party, None, "7S 8S", "AH KH")
    assert (board(party), stars(party)) == ({"Ann": (3, 1), "Bo": (1, 0)}, {"Ann": 1, "Bo": 0})
    assert ann.model.table.winners == ("Bo",)


def test_a_call_off_is_free_only_before_everyone_has_moved_and_not_twice_running():
    party = Party(TWO)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 9S", "KS 7C")
    ann.play("KH")
    assert ann.model.round.free_call_off
    ann.send(ManageTable("call_off"))
    assert board(party) == {}
    party.deal("KH 9S", "KS 7C")
    ann.send(ManageTable("call_off"))
    assert totals(ann) == {"Ann": (0, 19), "Bo": (1, 0)}
    party.deal("KH 9S", "KS 7C")
    ann.play("KH")
    bo.play("KS")
    assert not ann.model.round.free_call_off
    ann.send(ManageTable("call_off"))
    assert board(party) == {"Ann": (2, 0), "Bo": (2, 2)}


def leading_a_match(*bots):
    party = Party(TWO)
    ann, *others = party.guest("Ann"), *([] if bots else [party.guest("Bo")])
    for level in bots:
        ann.send(requests.AddBot(level))
    ann.send(Adjust(match_rounds=3))
    win(party, ann, "AH KH", "7S 8S")
    return party, ann, *others


def test_any_rule_of_play_concedes_a_match_but_no_time_or_look_does():
    _, ann, _ = leading_a_match()
    ann.send(Adjust(rules=replace(TWO, faces="swiss", name="Ours"), turn_seconds=20))
    assert totals(ann)["Ann"] == (1, 0)
    ann.send(Adjust(rules=replace(TWO, cards={"7": {"points": 0}})))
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


def test_a_league_against_bots_alone_has_no_champion():
    party = Party()
    ann = party.guest("Ann")
    ann.send(requests.OpenTournament(QUICK, 2, 1, format="league", stages=1, bots="casual"))
    ann.send(requests.StartTournament())
    party.play_until(lambda: ann.model.tournament.state == "over")
    assert (ann.model.tournament.champion, party.store.parties()[0].champions) == (None, ())


def test_rules_whose_deal_always_empties_the_pile_are_refused():
    party = Party(Rules(decks=1, hand_size=12, pack=36, jokers=1, refill=False))
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    assert (ann.ask(Start()), board(party)) == ("too_few_cards", {})
