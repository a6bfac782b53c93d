"""Which sentence and tone each event gets."""

import pytest

from maumau_client.state.model import Entry
from maumau_client.text.log import describe
from maumau_protocol import events, replies
from tests.client.state.models import NAMES
from tests.support.english import english

KING = english.card("KH")


@pytest.mark.parametrize(
    ("event", "key", "values", "tone"),
    [
        (events.Played(1, "KH"), "played", {"card": KING}, "play"),
        (events.Played(0, "KH"), "played.you", {"card": KING}, "play"),
        (events.Played(1, "KH", cancels=True), "cancelled", {"card": KING}, "play"),
        (events.Played(1, "KH", jump=True), "jumped", {"card": KING}, "loud"),
        (events.Played(1, "KH", "C"), "wished", {"card": KING, "suit": english.suit("C")}, "play"),
        (events.Swapped(1, 0), "swapped_yours", {}, "loud"),
        (events.Swapped(1, 2), "swapped", {"other": "Cy"}, "loud"),
        (events.Skipped(1), "skipped", {}, "play"),
        (events.Skipped(1, 2), "waits", {"turns": english("turns", count=2)}, "play"),
        (events.Stopped(True), "pile_used_up", {}, "play"),
        (events.Drew(1, 2), "drew", {"cards": english.cards(2)}, "play"),
        (events.Drew(1, 2, "missed_call"), "drew_missed_call", {"cards": english.cards(2)}, "loud"),
        (events.MatchEnded(("Bo",)), "match_won", {}, "loud"),
        (events.MatchEnded(("Bo", "Cy")), "match_shared", {"names": "Bo, Cy"}, "loud"),
        (events.Caught("Bo", "Ann"), "caught_by_you", {}, "loud"),
        (events.Caught("Bo", "Cy"), "caught", {"by": "Cy"}, "loud"),
        (events.Managed("call_off"), "called_off", {}, "loud"),
        (events.Managed("pause", "Bo"), "managed.pause", {}, "loud"),
        (replies.Party(), "party_resumed", {}, "loud"),
        (replies.Party(paused=True, reason="Tea"), "party_paused.for", {"reason": "Tea"}, "loud"),
    ],
)
def test_the_line_of_an_event(event, key, values, tone):
    assert describe(english, Entry(event, NAMES), "Ann") == (
        english(key, name="Bo", **values),
        tone,
    )


@pytest.mark.parametrize(
    ("count", "cards"), [(1, KING), (6, ", ".join([KING] * 6)), (7, english.cards(7))]
)
def test_up_to_six_drawn_cards_are_named(count, cards):
    entry = Entry(events.Drew(0, count), NAMES, ("KH",) * count)
    assert describe(english, entry, "Ann").text == english("drew.you", cards=cards)
