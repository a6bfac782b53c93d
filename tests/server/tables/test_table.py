from maumau_protocol import requests
from maumau_protocol.requests import Join, Start
from maumau_protocol.rules import Rules
from maumau_server.game.ruleset import full_deck
from tests.support.party import Party
from tests.support.stores import board
from tests.support.tables import DAY, MINUTE, THREE, changes, seated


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
