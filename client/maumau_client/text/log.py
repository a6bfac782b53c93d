"""The log: one sentence for each event."""

from collections.abc import Iterable
from typing import NamedTuple

from maumau_protocol import events, replies
from maumau_protocol.cards import Card

from ..state.model import Entry, name_at
from .words import Words

_MOST_CARDS_NAMED = 6


class LogLine(NamedTuple):
    text: str
    tone: str  # "play", "loud", "chat" or "aside"


def about(words: Words, key: str, name: str, me: str, **values: object) -> str:
    return words.form(key, "you" if name == me else "", name=name, **values)


def in_play(words: Words, cards: Iterable[Card]) -> str:
    """A card, or the cards of a set in their order."""
    return (", " if words.spoken else "+").join(map(words.card, cards))


def match_winners(words: Words, winners: tuple[str, ...], me: str) -> str:
    if len(winners) == 1:
        return about(words, "match_won", winners[0], me)
    return words("match_shared", names=", ".join(winners))


def pause(words: Words, party: replies.Party) -> str:
    return words.form("party_paused", "for" if party.reason else "", reason=party.reason)


def describe(words: Words, entry: Entry, me: str) -> LogLine | None:
    event, words = entry.what, words.at(entry.rules) if entry.rules else words

    def of(seat: int, key: str, tone: str = "play", **values: object) -> LogLine:
        return LogLine(about(words, key, name_at(entry.players, seat), me, **values), tone)

    match event:
        case events.Dealt():
            return of(event.dealer, "dealt", card=words.card(event.top))
        case events.Played(seat, card, wish, cancels, more, demand):
            cards = in_play(words, (card, *more))
            if event.jump:
                return of(seat, "jumped", "loud", card=cards)
            if wish:
                return of(seat, "wished", card=cards, suit=words.suit(wish))
            if demand:
                return of(seat, "demanded", "loud", card=cards, rank=words.many(demand))
            return of(seat, "cancelled" if cancels else "played", card=cards)
        case events.Swapped(seat, other):
            partner = name_at(entry.players, other)
            return of(seat, "swapped_yours" if partner == me else "swapped", "loud", other=partner)
        case events.Rotated():
            return LogLine(words("rotated"), "loud")
        case events.Skipped(seat, waits) if waits:
            return of(seat, "waits", turns=words("turns", count=waits))
        case events.Stopped(empty_pile=True):
            return LogLine(words("pile_used_up"), "play")
        case events.Drew(seat, count, why):
            named = 0 < len(entry.drawn) <= _MOST_CARDS_NAMED
            cards = ", ".join(map(words.card, entry.drawn)) if named else words.cards(count)
            key = f"drew_{why}" if words.has(f"drew_{why}") else "drew"
            tone = "loud" if why == "missed_call" else "play"
            return of(seat, key, tone, cards=cards, call=words.call(event.last))
        case events.Passed() | events.Skipped() | events.Forfeited():
            return of(event.seat, event.tag)
        case events.Called():
            return of(event.seat, "called", "loud", call=words.call(event.last))
        case events.Won():
            return of(event.seat, "won", "loud")
        case events.WentOut():
            return of(event.seat, "went_out", "loud", place=words.place(event.place))
        case events.Reversed() | events.Refilled() | events.Stopped():
            return LogLine(words(event.tag), "play")
        case events.RoundBegan():
            return LogLine(words("round_began", number=event.number), "aside")
        case events.MatchEnded() if event.winners:
            return LogLine(match_winners(words, event.winners, me), "loud")
        case events.Presence() if event.change.isidentifier() and words.has(
            f"presence.{event.change}"
        ):
            return LogLine(about(words, f"presence.{event.change}", event.name, me), "aside")
        case events.Caught():
            key = "caught_by_you" if event.by == me else "caught"
            return LogLine(about(words, key, event.name, me, by=event.by), "loud")
        case events.Configured():
            return LogLine(about(words, "configured", event.name, me), "aside")
        case events.Managed(do="call_off", name=""):
            return LogLine(words("called_off"), "loud")
        case events.Managed():
            key = f"managed.{event.do}" if words.has(f"managed.{event.do}") else "managed"
            return LogLine(about(words, key, event.name, me, other=event.other), "loud")
        case events.JoinedLate():
            return LogLine(
                about(
                    words,
                    "joined_late",
                    event.name,
                    me,
                    points=words("effect.points", count=event.points),
                ),
                "aside",
            )
        case events.Said():
            return LogLine(f"{event.name}: {event.text}", "chat")
        case events.Reacted():
            return LogLine(f"{event.name}: {words.form('reaction', event.reaction)}", "chat")
        case replies.Notice():
            return LogLine(words.form("notice", event.code, code=event.code), "loud")
        case replies.Announcement():
            by = "by" if event.name else ""
            return LogLine(words.form("announcement", by, name=event.name, text=event.text), "loud")
        case replies.Party():
            return LogLine(pause(words, event) if event.paused else words("party_resumed"), "loud")
    return None
