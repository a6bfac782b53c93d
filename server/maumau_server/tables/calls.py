"""The clocks on owed Mau-Mau calls.

A dead link takes longer to notice than the grace time lasts. So before a call is charged the
debtor is pinged, and the penalty falls with their next sign of life. A call already on its way
arrives first, and someone who is offline is never charged.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from maumau_protocol.requests import Ping

from ..game.round import Round
from ..refusal import Refusal
from .seat import Seat
from .venue import Venue

BOT_CATCH_SECONDS = 2.0  # After the grace time, so that people get the first go.


@dataclass(slots=True)
class Debt:
    due: float
    catchable: bool = False
    pinged: bool = False
    caught_by: str | None = None


class Calls:
    __slots__ = ("_players", "_round", "_venue", "debts")

    def __init__(self, venue: Venue, round: Round, players: Sequence[Seat]) -> None:
        self._venue = venue
        self._round = round
        self._players = players
        self.debts: dict[int, Debt] = {}

    def renew(self, place: int) -> None:
        """Forget this seat's clock, and start a new one if it owes a call and could make it."""
        self.debts.pop(place, None)
        if place in self._round.owes_call and self._players[place].present:
            self.debts[place] = Debt(self._venue.now + self._venue.call_seconds)

    def deadline(self) -> float:
        return min([debt.due for debt in self.debts.values()], default=math.inf)

    def catchable(self) -> tuple[int, ...]:
        return tuple([place for place, debt in self.debts.items() if debt.catchable])

    def tick(self) -> bool:
        """True if the view has changed."""
        before = self.catchable()
        for place, debt in self.debts.items():
            if debt.due > self._venue.now:
                continue
            debt.due = math.inf
            if self._round.rules.call == "timed":
                self._ping(place, None)
            elif not debt.catchable:
                debt.catchable, debt.due = True, self._venue.now + BOT_CATCH_SECONDS
            elif bots := [seat for seat in self._players if seat.bot and seat.place is not None]:
                self._ping(place, self._venue.whim.choice(bots).name)
        return self.catchable() != before

    def catch(self, catcher: Seat) -> None:
        targets = [place for place in self.catchable() if place != catcher.place]
        if not targets:
            raise Refusal("nobody_to_catch")
        for place in targets:
            self._ping(place, catcher.name)

    def _ping(self, place: int, caught_by: str | None) -> None:
        debt = self.debts[place]
        debt.due, debt.catchable, debt.pinged, debt.caught_by = math.inf, False, True, caught_by
        if person := self._players[place].person:
            self._venue.tell(person, Ping())
