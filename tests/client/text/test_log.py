import pytest

from maumau_client.state.model import Entry
from maumau_client.text.log import describe
from maumau_protocol import events, replies
from tests.support.english import english

PLAYERS = "Ann", "Bo", "Cleo"


@pytest.mark.parametrize(
    ("event", "key", "values", "tone"),
    [
        (events.Played(0, "7H"), "played.you", {"card": "7♥"}, "play"),
        (events.Played(1, "7H", more=("7S",)), "played", {"card": "7♥+7♠"}, "play"),
        (events.Played(1, "7H", jump=True), "jumped", {"card": "7♥"}, "loud"),
        (events.Played(1, "7H", cancels=True), "cancelled", {"card": "7♥"}, "play"),
        (events.Played(1, "JH", "S"), "wished", {"card": "J♥", "suit": "♠ spades"}, "play"),
        (events.Swapped(1, 0), "swapped_yours", {}, "loud"),
        (events.Swapped(1, 2), "swapped", {"other": "Cleo"}, "loud"),
        (events.Skipped(1), "skipped", {}, "play"),
        (events.Skipped(1, 2), "waits", {"turns": english("turns", count=2)}, "play"),
        (events.Stopped(True), "pile_used_up", {}, "play"),
        (events.Drew(1, 2), "drew", {"cards": "2 cards"}, "play"),
        (events.Drew(1, 2, "missed_call"), "drew_missed_call", {"cards": "2 cards"}, "loud"),
        (events.MatchEnded(("Bo",)), "match_won", {}, "loud"),
        (events.MatchEnded(("Ann", "Bo")), "match_shared", {"names": "Ann, Bo"}, "loud"),
        (events.Presence("Bo", "joined"), "presence.joined", {}, "aside"),
        (events.Caught("Bo", "Ann"), "caught_by_you", {}, "loud"),
        (events.Caught("Bo", "Cleo"), "caught", {"by": "Cleo"}, "loud"),
        (events.Managed("call_off"), "called_off", {}, "loud"),
        (replies.Party(), "party_resumed", {}, "loud"),
    ],
)
def test_each_event_gets_its_text_and_tone(event, key, values, tone):
    line = describe(english, Entry(event, PLAYERS), "Ann")
    assert line == (english(key, name="Bo", **values), tone)


@pytest.mark.parametrize("event", [events.MatchEnded(()), events.Presence("Bo", "newer")])
def test_what_has_no_words_is_left_out(event):
    assert describe(english, Entry(event, PLAYERS), "Ann") is None


@pytest.mark.parametrize(("count", "named"), [(1, 1), (6, 6), (7, 0)])
def test_drawn_cards_are_named_unless_they_are_many(count, named):
    entry = Entry(events.Drew(0, count), PLAYERS, ("7H",) * count)
    assert describe(english, entry, "Ann").text.count("7♥") == named
