import pytest

from maumau_protocol import requests
from maumau_protocol.requests import Join, Start
from maumau_protocol.rules import Rules
from maumau_server.game.ruleset import full_deck
from tests.support.party import Party
from tests.support.stores import board
from tests.support.tables import (
    DAY,
    MINUTE,
    NO_CALLS,
    THREE,
    changes,
    playing_three_cards,
    seated,
    win,
)


def test_a_round_needs_players_and_cards():
    party, ann = seated(Rules(decks=1, hand_size=12), ["Ann"])
    assert ann.ask(Start()) == "too_few_players"
    party.guest("Bo")
    party.guest("Cy")
    assert ann.ask(Start()) == "too_few_cards"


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


def test_a_table_of_100_plays_to_the_end():
    party, ann = seated(Rules(), ["Ann"], bots=["normal"] * 99)
    ann.send(Start())
    assert ann.model.round.counts == (5,) * 100
    party.finish_round()
    assert len(ann.model.table.result.hands) == 100


def test_an_absent_seat_is_given_up_after_ten_minutes_and_frees_the_name():
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    bo.drop()
    party.wait(10 * MINUTE - 1)
    assert ann.model.seat_of("Bo")
    party.wait(1)
    assert changes(ann, "Bo")[-1] == "given_up"
    assert party.guest("Bo", token="another-token-altogether").model.seat


def test_with_only_bots_left_the_table_pauses():
    party = Party(bots=["casual"] * 2)
    ann, watcher = party.guest("Ann"), party.guest("Wes", Join(watch=True))
    ann.send(Start())
    ann.drop()
    round = watcher.model.round
    party.wait(DAY - 1)
    assert (watcher.model.table.paused, watcher.model.round) == (True, round)
    ann.connect()
    assert (ann.model.table.paused, len(ann.cards)) == (False, 5)


def test_rules_whose_deal_always_empties_the_pile_are_refused():
    party = Party(Rules(decks=1, hand_size=12, pack=36, jokers=1, refill=False))
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    assert (ann.ask(Start()), board(party)) == ("too_few_cards", {})


def test_a_deal_that_empties_the_pile_is_dealt_again():
    party = Party(Rules(decks=1, hand_size=10, refill=False, first_card_acts=True))
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    party.dealing.deck = deck = sorted(full_deck(party.table.rules, 3), reverse=True)
    deck.insert(30, deck.pop(deck.index("7H")))
    ann.send(requests.Start())
    assert (ann.model.round.pile, party.store.rounds(None, 9)) == (1, ())


def test_comings_and_goings_are_told():
    _, ann, bo = seated()
    bo.drop()
    bo.connect()
    bo.connect()
    ann.send(requests.AddBot())
    ann.send(requests.Leave())
    assert changes(bo, "Bo") == ["joined", "dropped", "returned", "host"]
    assert (changes(bo, "Robo"), changes(bo, "Ann")[-1]) == (["joined"], "left")


def test_the_terminal_is_told_who_sits_wins_and_goes(monkeypatch):
    party, lines = Party(NO_CALLS), []
    monkeypatch.setattr(type(party.core.outbox), "log", lambda _, line: lines.append(line))
    ann, bo = party.guest("Ann"), party.guest("Bo")
    win(party, ann, "AH KH", "7S 8S")
    bo.send(requests.Leave())
    assert [line.split()[0] for line in lines if "Main" in line] == ["Ann", "Bo", "Ann", "Bo"]


@pytest.mark.parametrize("how", ["leaves", "drops"])
def test_a_watcher_who_goes_is_counted_no_more(how):
    party, ann, _ = seated()
    cy = party.guest("Cy", requests.Join(watch=True))
    assert ann.model.table.watchers == 1
    cy.send(requests.Leave()) if how == "leaves" else cy.drop()
    assert (ann.model.table.watchers, cy.person.table) == (0, None)


def test_a_move_needs_a_round_and_a_hand():
    party, ann, _ = seated()
    assert ann.ask(requests.Draw(0)) == "round_over"
    ann.send(requests.Start())
    assert party.guest("Cy").draw() == "not_in_round"


def test_a_new_token_reaches_the_seat_and_the_score():
    party, ann, _ = seated(NO_CALLS)
    win(party, ann, "AH KH", "7S 8S")
    party.table.replace_token(ann.person.token_hash, "new")
    state = party.table.state
    assert state.seats[0].token_hash == state.match.tallies[0].owner.token_hash == "new"


@pytest.mark.parametrize("rival", ["person", "bot"])
def test_a_match_win_is_stored_and_listed_only_if_it_was_against_people(rival):
    party, ann = seated(NO_CALLS, ["Ann"])
    party.guest("Bo") if rival == "person" else ann.send(requests.AddBot())
    ann.send(requests.Adjust(match_rounds=1))
    win(party, ann, "AH KH", "7S 8S")
    listed = party.store.results(party.store.parties()[0], 9).match_winners
    assert (party.store.scores(1)[0].match_wins, len(listed)) == (1, rival == "person")


def test_the_chosen_host_is_forgotten_when_they_leave():
    _, ann, bo = seated()
    ann.send(requests.ManageTable("pass_host", "Bo"))
    bo.send(requests.Leave())
    bo.send(requests.Join())
    assert ann.model.table.host == "Ann"


def test_pausing_and_resuming_refuse_the_moves_on_their_way():
    _, ann, _ = playing_three_cards()
    decision = ann.model.round.decision
    for count, do in enumerate(["pause", "resume"], 1):
        ann.send(requests.ManageTable(do))
        assert ann.model.round.decision == decision + count
