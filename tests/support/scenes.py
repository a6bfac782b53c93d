"""Hands and moments that tests of several parts of the client start from."""

from maumau_protocol import events, requests
from maumau_protocol.rules import CLASSIC, Rules
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.screens import Seated

MINE, THEIRS = "JH QH JD KH 10C", "7C 8C 9C KC AC"


def typing(folder, language="en", rules=CLASSIC, hand=None, **more):
    party = Party(rules)
    ann = Listener(party, folder, language=language, **more)
    party.guest("Bo")
    if hand:
        party.deal(*(" ".join(h.split()[: rules.hand_size]) for h in (hand, THEIRS)))
    return ann


def seated(folder):
    party = Party()
    ann = Seated(party, folder, "Ann")
    party.guest("Bo")
    return party, ann


def ann_beats_bo(party, ann):
    party.deal("AH 10H", "7C 8C")
    ann.play("AH")
    ann.play("10H")


def end(party):
    assert party.order("end --yes").code == "done"
    party.wait(1)


def pages(folder):
    return sorted(folder.glob("results/*.html"))


def win(party, ann):
    party.wait(1)
    if ann.model.round:
        ann.send(requests.ManageTable("call_off"))
    hands = ["7C 8S", "AH 10H"] if ann.model.table.seats[0].bot else ["AH 10H", "7C JS"]
    party.deal(*hands, pile="7D 8D")
    party.play_until(lambda: ann.model.legal)
    ann.play("AH", call=True)
    ann.play("10H")
    party.wait(1)


def party_at(moment, seat):
    party = Party(Rules(hand_size=3))
    ann, bo = seat(party), party.guest("Bo")
    if moment != "before the deal":
        party.deal("10H KH QH", "9H 9C 9S", pile="7D 8D 9D 10D")
    if moment == "another's turn":
        ann.play("10H")
    if moment == "between rounds":
        party.finish_round()
    return party, ann, bo


def what_counts(player):
    table, hand = player.model.table, player.model.hand
    return table and (table.id, table.players, table.settings, hand and hand.cards)


MOMENTS = ["before the deal", "own turn", "another's turn", "between rounds"]
LOUD_CARDS = {"K": {"demand": True}, "Q": {"hands": "swap"}, "10": {"hands": "rotate"}}
LOUD = Rules(reverse_rank="none", together=True, skips_add=True, call="off", cards=LOUD_CARDS)
LOUD_HANDS = "7D 8D 9D 10D AD", "9C 10C QC KC AC"


def dealt(party, player, hand):
    party.guest("Bo"), party.guest("Cy")
    party.deal(hand, *LOUD_HANDS)
    return player


def last_play(player):
    played = player.saw(events.Played)[-1]
    return " ".join([played.card, *played.more, *filter(None, [played.wish, played.demand])])


LAST_TWO = {"mine": "10H KS", "theirs": "7C 8C", "rules": Rules(hand_size=2)}
