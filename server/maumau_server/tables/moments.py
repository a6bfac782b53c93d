"""The latest things that happened at any table and are worth a moment on the wall."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from maumau_protocol.codes import MomentKind
from maumau_protocol.events import Drew, Event, GameEvent, MatchEnded, Played, Won
from maumau_protocol.views import Moment

from ..game.round import Round
from ..player_stats import chain_length
from ..saved_format import SavedTable

_KEPT = 30
_LONG_CHAIN = 3
_BIG_PENALTY = 4
_MOST_NAMED = 8


class Moments:
    def __init__(self) -> None:
        self.latest: deque[Moment] = deque(maxlen=_KEPT)
        self._count = 0

    def add(self, moment: Moment) -> None:
        self._count += 1
        self.latest.append(replace(moment, number=self._count))

    def find_in(self, happened: Iterable[GameEvent], round: Round, table: SavedTable) -> None:
        """Add the moments among the events of the round's last action."""

        def add(kind: MomentKind, seat: int, card: str | None = None, count: int = 0) -> None:
            self.add(Moment(kind, table.dealt[seat].name, table.name, card, count))

        for event in happened:
            if isinstance(event, Played):
                if (length := chain_length(round)) >= _LONG_CHAIN:
                    add("chain", event.seat, round.top, length)
            elif isinstance(event, Drew):
                if event.why == "missed_call":
                    add("missed_call", event.seat, count=event.count)
                elif event.why == "penalty" and event.count >= _BIG_PENALTY:
                    add("penalty", event.seat, count=event.count)
            elif isinstance(event, Won):
                card = None if round.rules.play_on else round.winning_card
                add("wish_finish" if card and round.doubled else "win", event.seat, card)

    def find_match(self, events: Iterable[Event], table: SavedTable) -> None:
        for event in events:
            if isinstance(event, MatchEnded) and (winners := event.winners):
                self.add(
                    Moment(
                        "match", ", ".join(winners[:_MOST_NAMED]), table.name, count=len(winners)
                    )
                )
