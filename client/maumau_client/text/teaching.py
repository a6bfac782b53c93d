"""The first game teaches itself: each thing is explained once, when it first matters."""

from collections.abc import Iterable, Iterator, Sequence

from maumau_protocol import events
from maumau_protocol.cards import Card
from maumau_protocol.rules.card_table import cards_of
from maumau_protocol.rules.rule_editing import card_groups

from ..state.model import Entry, Model, name_at
from ..storage.profile import Profile
from . import rules, turn
from .words import Words

_MOST_REMEMBERED = 200
_OWN_MOVES = (events.Played, events.Drew, events.Passed)


def call_due(model: Model) -> str | None:
    """The text that reminds of a call: one that is owed, or goes with the next card."""
    hand, legal, game = model.hand, model.choices, model.rules
    if hand is None or game.call == "off":
        return None
    if hand.owes_call:
        return "remind.now"
    if legal and legal.cards and len(hand.cards) == 2:
        return "remind.next"
    return "remind.last" if legal and legal.cards and turn.last_call_is_next(model) else None


class Teacher:
    """`tips` stay until the player's next move. One that was never shown comes up again."""

    def __init__(self, profile: Profile, words: Words) -> None:
        self.tips: dict[str, str] = {}  # By lesson, the most urgent first.
        self._profile = profile
        self._words = words

    def follow(self, model: Model, news: Sequence[Entry]) -> None:
        preferences = self._profile.preferences
        if not (preferences.tips and model.table):
            self.tips = {}
            return
        for what, players, *_ in news:
            moved = isinstance(what, _OWN_MOVES) and name_at(players, what.seat) == model.name
            moved = moved and getattr(what, "why", "turn") == "turn"  # A penalty is no move.
            if moved or isinstance(what, events.RoundBegan | events.RoundEnded):
                self.tips = {}
        played = [entry.what.card for entry in news if isinstance(entry.what, events.Played)]
        lessons = self._lessons(model, played)
        self.tips = {
            name: text for name, text in lessons if name not in preferences.taught
        } | self.tips

    def shown(self, lessons: Iterable[str]) -> None:
        taught = dict.fromkeys((*self._profile.preferences.taught, *lessons))
        self._profile.remember(taught=tuple(taught)[-_MOST_REMEMBERED:])

    def _say(self, key: str, **values: object) -> str:
        """Line mode has its own wording where a text names keys."""
        return self._words.form(f"tip.{key}", "spoken" if self._words.spoken else "", **values)

    def _lessons(self, model: Model, played: Sequence[Card]) -> Iterator[tuple[str, str]]:
        words, game, round, legal = self._words, model.rules, model.round, model.choices
        penalty = words.cards(game.call_penalty)
        if due := call_due(model):
            lesson = "last_call" if due == "remind.last" else "call"
            yield lesson, self._say(lesson, cards=penalty)
        if turn.catchable(model):
            yield "catch", self._say("catch", cards=penalty)
        calls = "" if game.call == "off" else self._say("goal_call")
        yield "goal", f"{self._say('goal')} {calls}".strip()
        if model.table and model.table.result and not round:
            yield f"points.{game.score}", words.form("tip.points", game.score)
        if not (round and model.hand):
            return
        if legal:
            yield "turn", self._say("turn")
        if round.wish:
            yield "wish", self._say("wish", suit=words.suit(round.wish))
        in_play = {*played, *(legal.cards if legal else ())}
        for selectors, effect in card_groups(game):
            if effect.is_special and in_play & (cards := cards_of(*selectors)):
                # Another game may give the same cards another effect.
                keys = " ".join(key for key, value in vars(effect).items() if value)
                name, does = rules.selectors(words, selectors), rules.does(words, effect, cards)
                yield f"{' '.join(selectors)}: {keys}", self._say("card", name=name, does=does)
