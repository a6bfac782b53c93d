"""What a table keeps across a restart, and the bookkeeping at each end of a round."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from maumau_protocol.events import JoinedLate, MatchEnded, RoundBegan, RoundEnded
from maumau_protocol.views import Result, Settings

from ..game.pack import can_deal, full_deck, shuffler
from ..game.record import record_of
from ..game.round import Round
from ..game.scoring import next_dealer
from ..game.views import result_view
from ..refusal import Refusal
from ..saved_format import Finished
from .event_log import EventLog
from .match import Match, leaderboard_lines
from .policy import Policy
from .seating import Seat, Seating


@dataclass(slots=True)
class TableState:
    """Anyone may read this. Only its table changes it."""

    id: int
    name: str
    settings: Settings
    policy: Policy
    idle_since: float = math.inf  # When it was last left alone, or finished a round.
    seating: Seating = field(default_factory=Seating)
    log: EventLog = field(default_factory=EventLog)
    match: Match = field(default_factory=Match)
    players: tuple[str, ...] = ()  # Of the running round, or the last one.
    excused: tuple[int, ...] = ()  # Seats that a tournament called away from the running round.
    result: Result | None = None
    finished: int = 0
    decision: int = 0  # When the last round ended.
    paused_by: str | None = None  # The host who paused the running round.
    bot_delay: float | None = None  # Chosen by someone who is alone with bots.
    hurried: bool = False  # The stage's time is up, and bots finish for everyone.

    def deal(self, chance: random.Random) -> Round:
        rules, names = self.settings.rules, tuple(seat.name for seat in self.seating.seats)
        if len(names) < 2:
            raise Refusal("too_few_players")
        if not can_deal(rules, len(names)):
            raise Refusal("too_few_cards")
        late = []
        if self.match.winners:
            self.match = Match()
        elif self.settings.match_rounds or self.settings.match_points:
            late = self.match.handicap(names, self.players)
        dealer, shuffle = self.seating.deal_in(chance), shuffler(chance)
        round = Round(rules, len(names), dealer, shuffle(full_deck(rules, len(names))), shuffle)
        self.players, self.result = names, None
        self.log.add(RoundBegan(self.match.played + 1, names))
        self.log.add(*(JoinedLate(tally.name, tally.points) for tally in late), *round.history)
        return round

    def score(self, round: Round, players: Sequence[Seat], record: int) -> Finished:
        """`record` is the round's number on the server."""
        result = result_view(round, record)
        points = tuple(0 if n in self.excused else p for n, p in enumerate(result.points))
        winner, lines = self.players[result.winner], leaderboard_lines(round, players, points)
        self.finished += 1
        self.match.score(self.players, result.winner, points)
        self.match.forget_leavers(seat.name for seat in self.seating.seats)
        self.result, dealer = replace(result, points=points), next_dealer(round)
        self.seating.name_dealer(None if dealer is None else self.players[dealer])
        self.log.add(RoundEnded(self.finished, winner, points))
        lines = [line for number, line in enumerate(lines) if number not in self.excused]
        return Finished(record, self.name, record_of(round, self.players), winner, lines)

    def end_round(self, decision: int, now: float) -> None:
        self.decision, self.idle_since = decision, now
        self.excused, self.paused_by = (), None
        self.seating.end_round()

    def match_is_due_to_end(self) -> bool:
        if self.match.winners:
            return False
        too_few = len(self.seating.seats) < self.policy.fewest_seats
        return too_few or self.match.has_run_out(self.settings, self._contenders())

    def end_match(self) -> None:
        self.match.end(self._contenders(), self.settings.rules)
        self.log.add(MatchEnded(self.match.winners))

    def _contenders(self) -> list[str]:
        return self.policy.contenders(self.seating.seats, self.players)
