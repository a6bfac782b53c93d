"""All that differs between a table with a host and one that a tournament runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Pace
from ..refusal import Refusal
from ..saved_format import Setup
from .seating import Seat, Seating

SEAT_KEPT_SECONDS = 10 * 60
ABANDONED_SECONDS = 24 * 60 * 60
DESERTED_SECONDS = 60  # No person has a seat, but one might change their mind.


@dataclass(frozen=True)
class Hosted:
    setup: Setup | None = None  # Only the server's own table has one.

    stage = 0
    seat_kept_seconds = SEAT_KEPT_SECONDS
    fewest_seats = 0  # With fewer, the match is over.

    def check_hosted(self) -> None:
        pass

    def host(self, seating: Seating) -> Seat | None:
        return seating.first_attentive()

    def deal_delay(self, pace: Pace) -> float:
        return math.inf

    def contenders(self, seats: Sequence[Seat], last_players: Sequence[str]) -> list[str]:
        """Who can win the match: not someone who has yet to be dealt in."""
        return [seat.name for seat in seats if seat.name in last_players]

    def kept_seconds(self, seats: Sequence[Seat], mid_round: bool) -> float:
        """How long the table stays with nobody present."""
        if any(seat.person for seat in seats):
            return ABANDONED_SECONDS
        return DESERTED_SECONDS if mid_round or self.setup else 0


@dataclass(frozen=True)
class InTournament:
    stage: int  # From 1.

    setup = None
    seat_kept_seconds = math.inf
    fewest_seats = 2

    def check_hosted(self) -> None:
        raise Refusal("tournament_table")

    def host(self, seating: Seating) -> Seat | None:
        return None

    def deal_delay(self, pace: Pace) -> float:
        return pace.result_seconds

    def contenders(self, seats: Sequence[Seat], last_players: Sequence[str]) -> list[str]:
        return [seat.name for seat in seats]

    def kept_seconds(self, seats: Sequence[Seat], mid_round: bool) -> float:
        return math.inf


Policy = Hosted | InTournament
