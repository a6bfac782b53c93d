"""The game teaches itself: one tip at a time when it first matters, and a word on each new game."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

from maumau_protocol import events
from maumau_protocol.cards import Card
from maumau_protocol.codec import pack
from maumau_protocol.rules import CLASSIC, Rules
from maumau_protocol.rules.card_table import CardEffect
from maumau_protocol.schema import changed_fields

from ..state.model import Entry, Model, name_at
from ..storage.profile import Profile
from . import rules, turn
from .words import Words

_MOST_REMEMBERED = 200
_OWN_MOVES = (events.Played, events.Drew, events.Passed)


def call_due(model: Model) -> str | None:
    """The key of the text that reminds of a call: one that is owed, or goes with the next card."""
    hand, legal, game = model.hand, model.choices, model.rules
    if hand is None or game.call == "off":
        return None
    if hand.owes_call:
        return "remind.now"
    if not (legal and legal.cards):
        return None
    if turn.last_call_is_next(model):
        return "remind.last"
    # Whoever has to cover their card, or gives their hand away, owes no call.
    effects = [game.card_table()[card] for card in legal.cards if card in game.card_table()]
    keeps_one = any(effect.again == "no" and effect.hands == "stay" for effect in effects)
    sizes = {1, *(size for group in legal.sets for size in range(2, len(group) + 1))}
    return "remind.next" if keeps_one and len(hand.cards) - 1 in sizes else None


class Teacher:
    """A tip is worded afresh with each message, and goes as soon as it is no longer true.

    Otherwise it stays until the player's next move. One that was never shown comes up again.
    """

    def __init__(self, profile: Profile, words: Words) -> None:
        self.tips: dict[str, str] = {}  # By lesson, the most urgent first. Only the first is shown.
        self._profile = profile
        self._words = words
        self._shown_since_move: set[str] = set()
        self._played_since_move: set[Card] = set()
        self._last_game: tuple[int, Rules] | None = None  # With the id of its table.

    def follow(self, model: Model, news: Sequence[Entry]) -> None:
        for entry in news:
            if _ends_the_tips(entry, model.name):
                self._shown_since_move, self._played_since_move = set(), set()
            elif isinstance(entry.what, events.Played):
                self._played_since_move.add(entry.what.card)
        preferences = self._profile.preferences
        done = set(preferences.taught) - self._shown_since_move
        lessons = self._lessons(model) if preferences.tips and model.table else ()
        self.tips = {name: text for name, text in lessons if name not in done}

    def shown(self, lessons: Iterable[str]) -> None:
        lessons = list(lessons)
        self._shown_since_move.update(lessons)
        taught = dict.fromkeys((*self._profile.preferences.taught, *lessons))
        self._profile.remember(taught=tuple(taught)[-_MOST_REMEMBERED:])

    def introduction(self, model: Model) -> str | None:
        """Introduce the game if it is new to the player, or if their table's rules have changed."""
        if not (model.table and model.seat) or self._last_game == (model.table.id, model.rules):
            return None
        last, game = self._last_game, model.rules
        self._last_game = model.table.id, game
        changed = last is not None and last[0] == model.table.id
        before = last[1] if last and changed else CLASSIC
        lesson = f"game {zlib.crc32(pack(game))}"
        is_known = lesson in self._profile.preferences.taught
        if game.rules_of_play() == before.rules_of_play() or (is_known and not changed):
            return None
        self.shown([lesson])
        heading = self._words("intro", game=rules.preset(self._words, game))
        return f"{heading} {rules.introduction(self._words, before, game)} {self._say('all_rules')}"

    def _say(self, key: str, **values: object) -> str:
        return self._words.how_to(f"tip.{key}", **values)

    def _lessons(self, model: Model) -> Iterator[tuple[str, str]]:
        words, game, round = self._words, model.rules, model.round
        penalty = words.cards(game.call_penalty)
        if due := call_due(model):
            lesson = "last_call" if due == "remind.last" else "call"
            yield lesson, self._say(lesson, cards=penalty)
        if turn.catchable(model):
            yield "catch", self._say("catch", cards=penalty)
        if model.twin:
            yield "jump_in", self._say("jump_in", card=words.card(model.twin))
        calls = "" if game.call == "off" else self._say("goal_call")
        yield "goal", f"{self._say('goal')} {calls}".strip()
        if model.table and model.table.result and not round:
            yield f"points.{game.score}", words.form("tip.points", game.score)
        if round and model.hand:
            yield from self._lessons_of_a_round(model)

    def _lessons_of_a_round(self, model: Model) -> Iterator[tuple[str, str]]:
        assert model.round and model.hand
        words, round, legal, held = self._words, model.round, model.choices, model.hand.cards
        effects = model.rules.card_table()
        if legal and legal.cards and legal.can_draw and round.phase == "play":
            yield "turn", self._say("turn")
        if len(held) <= 2 and (stuck := [c for c in held if c in effects and not effects[c].wins]):
            yield "cannot_win", self._say("cannot_win", card=words.card(stuck[0]))
        if round.wish and not (round.source or round.demand):
            yield "wish", self._say("wish", suit=words.suit(round.wish))
        if legal and legal.sets:
            yield "set", self._say("set")
        groups = rules.special_card_groups(words, model.rules)
        # First the cards that have just been played, since the player has seen their effect.
        for in_play in (self._played_since_move, set(legal.cards if legal else ())):
            for does, cards in groups.items():
                if in_play.intersection(cards):
                    # Another game may give the same cards another effect.
                    lesson = f"{cards[0]} {zlib.crc32(repr(_sorted(effects[cards[0]])).encode())}"
                    tip = self._say("card", name=rules.any_of(words, cards), does=does)
                    yield lesson, tip


def _sorted(effect: CardEffect) -> list[object]:
    """The effect in a form that is the same at every start of the program."""
    held = changed_fields(effect).items()
    return [(key, sorted(value) if isinstance(value, frozenset) else value) for key, value in held]


def _ends_the_tips(entry: Entry, me: str) -> bool:
    event = entry.what
    if isinstance(event, events.Drew) and event.why != "turn":
        return False  # A penalty is no move.
    if isinstance(event, _OWN_MOVES):
        return name_at(entry.players, event.seat) == me
    return isinstance(event, events.RoundBegan | events.RoundEnded)
