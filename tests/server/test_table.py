"""Rounds at a table: seats, decisions, the host and the score."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.cards import CARDS, ranks_in
from maumau_protocol.codec import pack, unpack
from maumau_protocol.requests import AddBot, Configure, Draw, Join, Leave, Play, Remove, Start
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings
from maumau_server.context import Options, Pace
from maumau_server.game.round import Round
from maumau_server.game.ruleset import Action
from maumau_server.room.room import Room
from maumau_server.saved_format import ALL_TIME
from maumau_server.store.store import Store
from tests.support.party import Party, set_dealer, some_move

TWO = Rules(hand_size=2)
THREE = Rules(hand_size=3)


def seated(rules=TWO, names=("Ann", "Bo"), **options):
    party = Party(rules, **options)
    return party, *map(party.guest, names)


def test_the_first_person_hosts():
    _party, ann, bo = seated(bots=["casual"])
    assert bo.model.table.host == "Ann"
    for request in (Start(), AddBot(), Remove("Robo"), Configure(Settings())):
        assert bo.ask(request) == "not_host"
    ann.send(AddBot("hard"))
    ann.send(requests.SetBot("robo", "random"))
    assert [(seat.name, seat.bot) for seat in bo.model.table.seats] == [
        *[("Robo", "random"), ("Ann", None), ("Bo", None), ("Bleep", "hard")]
    ]
    assert ann.ask(AddBot("grandmaster")) == "no_such_level"
    assert ann.ask(Remove("Ann")) == "not_yourself"


def test_a_round_needs_players_and_cards():
    party, ann = seated(Rules(decks=1, hand_size=12), ["Ann"])
    assert ann.ask(Start()) == "too_few_players"
    party.guest("Bo")
    party.guest("Cy")
    assert ann.ask(Start()) == "too_few_cards"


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


def test_a_late_arrival_watches_and_is_dealt_in_next():
    party, ann, _ = seated()
    ann.send(Start())
    cy = party.guest("Cy")
    assert (cy.model.hand, len(cy.model.round.counts), cy.draw()) == (None, 2, "not_in_round")
    party.finish_round()
    ann.send(Start())
    assert len(cy.cards) == 2


def test_the_next_round_starts_clean():
    party, ann, bo = seated(THREE)
    party.deal("QH JC KS", "8H 9H 7S", top="10H")
    ann.play("QH")
    bo.play("8H")
    bo.play("9H", call=True)
    ann.play("JC", "S")
    assert (ann.model.round.reversed, ann.model.round.wish, ann.model.hand.owes_call) == (
        True,
        "S",
        True,
    )
    bo.play("7S")
    party.deal("QH JC KS", "8H 9H 7S", top="10H")
    party.wait(10)
    round = ann.model.round
    assert (round.reversed, round.wish, round.owed, round.called) == (False, None, 0, ())
    assert (ann.model.hand.owes_call, round.counts) == (False, (3, 3))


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


def test_a_second_move_for_one_decision_is_refused_even_when_an_8_gave_the_turn_back():
    party, ann, _ = seated(THREE)
    party.deal("8H KH 10H", "7C 8C 9C")
    decision = ann.model.round.decision
    assert ann.ask(Play(decision, "8H")) is None
    assert ann.model.legal
    assert ann.ask(Play(decision, "KH")) == ann.ask(Draw(decision)) == "stale"
    assert ann.cards == ["10H", "KH"]


def test_chat_presence_and_calls_leave_the_decision_alone():
    party, ann, bo = seated()
    party.deal("KH 9S", "KS 7C")
    ann.play("KH")
    move = some_move(bo.model)
    ann.send(requests.Call())
    ann.send(requests.Say("hi"))
    party.guest("Cy").drop()
    assert bo.ask(move) is None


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


def test_settings_are_checked_and_wait_for_the_round():
    _party, ann, bo = seated()
    assert ann.ask(Configure(Settings(Rules(skip_rank="7")))) == "bad_settings"
    assert ann.ask(Configure(Settings(Rules(stack_draws=True), 20))) is None
    assert bo.model.table.settings == Settings(Rules(stack_draws=True), 20)
    ann.send(Start())
    assert ann.ask(Configure(Settings())) == "round_running"


def test_a_table_of_100_plays_to_the_end():
    party, ann = seated(Rules(), ["Ann"], bots=["normal"] * 99)
    ann.send(Start())
    assert ann.model.round.counts == (5,) * 100
    party.finish_round()
    assert len(ann.model.table.result.hands) == 100


def test_bots_pause_and_make_their_calls():
    party, ann = seated(names=["Ann"], bots=["casual"])
    party.deal("KH 9S", "7C 8C")
    party.wait(0.9)
    assert not ann.saw(events.Played)
    party.wait(0.2)
    assert ann.model.round.called == (0,)


def test_a_hard_bot_uses_its_thought_but_never_waits_for_one():
    party, ann = seated(THREE, ["Ann"], bots=["hard"])
    party.deal("KH 10H 9S", "7C 8C KC")
    (question,) = party.questions
    party.core.thought(
        question, replace(party.table.running.stand_in_action(), do="draw", card=None)
    )
    party.wait(1)
    assert ann.saw(events.Drew) == [events.Drew(0)]
    party.finish_round()
    assert len(party.questions) > 1


def test_hints_only_where_they_are_allowed():
    party, ann, _ = seated()
    party.deal("KH 7S", "7C 8C")
    assert ann.ask(requests.AskHint()) == "no_hints"
    party, ann, bo = seated(hints=True)
    party.deal("KH 7S", "7C 8C")
    assert (bo.ask(requests.AskHint()), ann.ask(requests.AskHint())) == ("not_your_turn", None)
    assert ann.last(replies.Hint).card == "KH"


def strings_in(plain):
    if isinstance(plain, dict):
        plain = list(plain.values())
    return {s for item in plain for s in strings_in(item)} if isinstance(plain, list) else {plain}


@pytest.mark.parametrize("seed", range(5))
def test_no_frame_holds_a_secret(seed):
    party, ann, bo = seated(Rules(), seed=seed, bots=["random"])
    watcher, wall = party.guest("Wes", Join(watch=True)), party.guest("Wall", None)
    wall.send(requests.WatchWall())
    ann.send(Start())
    round, face_up = party.table.running.round, set()
    while round.winner is None:
        face_up |= set(round.discards)
        for guest, own in ((ann, round.hands[1]), (watcher, []), (wall, [])):
            sent = strings_in([unpack(pack(message)) for message in guest.heard])
            assert sent & set(CARDS) <= face_up | set(own)
            assert not sent & {ann.token, bo.token, ann.person.token_hash, bo.person.token_hash}
            guest.heard.clear()
        assert ann.ask(requests.AskReplay(1)) == "no_such_round"
        ann.drop()
        ann.connect()
        watcher.drop()
        watcher.connect()
        watcher.draw()
        mover = next((guest for guest in (ann, bo) if guest.model.legal), None)
        mover.send(some_move(mover.model)) if mover else party.wait(1)
    assert watcher.model.table.result.hands == tuple(map(tuple, round.hands))


@pytest.mark.parametrize("on_a_clock", [False, True])
def test_a_bug_stops_one_table_and_keeps_its_record(monkeypatch, on_a_clock):
    party, ann, _ = seated(turn_seconds=10)
    cy = party.guest("Cy", Join("Other", create=True))
    party.deal("7S 8S", "7C 8C")
    party.may_crash = True
    monkeypatch.setattr(Round, "_draw", lambda self: 1 / 0)
    party.wait(10) if on_a_clock else ann.draw()
    monkeypatch.undo()
    (crash,) = party.crashes
    assert [action.do for action in crash.record.actions] == ["draw"]
    assert ann.saw(replies.Notice) == [replies.Notice("table_crashed")]
    assert (cy.model.table.name, ann.model.table) == ("Other", None)
    assert ann.ask(Join("Main")) is None


def test_a_fault_in_the_history_stops_no_table():
    party, ann, _ = seated()
    party.deal("7S 8S", "7C 8C")
    party.may_crash = True
    wall = party.guest("Wall", None)
    party.store.db.executescript("DROP TABLE rounds; DROP TABLE scores")
    wall.send(requests.WatchWall())
    for request in (requests.AskScores(), requests.AskRounds(), requests.AskReplay(1)):
        assert ann.ask(request) == "server_error"
    assert (ann.draw(), len(wall.model.wall.tables)) == (None, 1)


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


def test_with_no_pause_a_hard_bot_moves_as_soon_as_it_has_thought():
    party, ann = seated(THREE, ["Ann"], bots=["hard"], pace=Pace(bot_delay=0))
    party.deal("KH 10H 9S", "7C 8C KC")
    party.wait(0.3)
    assert not ann.saw(events.Played | events.Drew)
    party.core.thought(*party.questions, Action(0, "draw"))
    party.wait(0)
    assert ann.saw(events.Drew) == [events.Drew(0)]


def test_real_deals_cannot_be_predicted():
    def first_deck():
        party = Party(bots=["casual"])
        party.core = Room(party.options, party.store, Store(None).load(), 0)
        party.guest("Ann").send(Start())
        return party.table.running.round.deck

    assert isinstance(Options().chance.deals, random.SystemRandom)
    assert first_deck() != first_deck()


def test_the_servers_shuffle_favours_no_order():
    deals = Options().chance.deals
    deals.randbytes = random.Random(0).randbytes
    orders = Counter("".join(deals.sample("abcd", 4)) for _ in range(24_000))
    assert len(orders) == 24
    assert 880 < min(orders.values()) <= max(orders.values()) < 1120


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


def test_a_first_join_gets_the_past_of_the_latest_round_only():
    party, ann, _ = seated()
    for _ in range(2):
        ann.send(Start())
        party.finish_round()
    assert [began.number for began in party.guest("Cy").saw(events.RoundBegan)] == [2]


def test_the_table_is_sent_only_when_it_has_changed():
    _party, ann, bo = seated()
    ann.send(requests.Say("hello"))
    assert bo.last(replies.Update).table is None


def test_all_cards_drawn_in_one_update_are_marked():
    party, ann, bo = seated(Rules(hand_size=2, call="catch"))
    party.deal("KH 7S", "KD 8C", pile="9S 10S AS QS KS 9C")
    ann.play("KH")
    bo.play("KD", call=True)
    ann.draw()  # The penalty for the missed call, and then the draw.
    assert ann.model.hand.drawn == ("9S", "10S", "AS", "QS", "KS", "9C")


def test_a_move_for_someone_who_left_on_turn_is_stale():
    party, ann, bo, _ = seated(THREE, ("Ann", "Bo", "Cy"))
    party.deal("KH 7S 8S", "KD 8C 9C", "KC 10C AC")
    decision = ann.model.round.decision
    ann.send(Leave())
    assert bo.ask(Draw(decision)) == "stale"


def test_the_deal_goes_to_the_same_player_when_someone_before_them_leaves():
    party, ann, bo, _cy, _di = seated(names=("Ann", "Bo", "Cy", "Di"))
    set_dealer(party.table, 2)
    ann.send(Leave())
    bo.send(Start())
    assert bo.model.table.players[bo.saw(events.Dealt)[-1].dealer] == "Cy"


@pytest.mark.parametrize("seed", range(3))
def test_everyone_always_sees_their_true_hand_and_the_last_discards(seed):
    party, *guests = seated(Rules(stack_draws=True), ("Ann", "Bo", "Cy"), seed=seed)
    guests[0].send(Start())
    round, rng = party.table.running.round, random.Random(seed)
    while round.winner is None:
        for number, guest in enumerate(guests):
            hand = guest.model.hand
            assert list(hand.cards) == round.hands[number]
            assert hand.owes_call == (number in round.owes_call)
            assert (hand.legal is not None) == (number == round.turn)
            assert [*guest.model.round.discards, guest.model.round.top] == round.discards[-4:]
        mover = guests[round.turn]
        mover.send(some_move(mover.model, rng, call=rng.random() < 0.5))


def test_an_owed_call_and_a_penalty_show_in_a_hand_that_is_not_on_turn():
    party, ann, bo, _ = seated(names=("Ann", "Bo", "Cy"))
    party.deal("KH 7S", "KD 8C", "KC 9C")
    ann.play("KH")
    bo.play("KD", call=True)
    assert ann.model.hand.owes_call
    party.wait(4)
    ann.send(requests.Say("oh"))
    assert (len(ann.cards), ann.model.hand.owes_call) == (6, False)
