"""The clocks on owed Mau-Mau calls.

A dead link takes longer to notice than the grace time lasts. So before a call is charged the
debtor is pinged, and the penalty falls with their next sign of life. A call already on its way
arrives first, and someone who is offline is never charged.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from maumau_protocol.requests import Ping

from ..clock import Clock
from ..game.round import Round
from ..outbox import Outbox
from ..refusal import Refusal
from .seating import Seat

BOT_CATCH_SECONDS = 2.0  # After the grace time, so that people get the first go.


@dataclass(slots=True)
class OwedCall:
    due: float
    catchable: bool = False
    pinged: bool = False
    caught_by: str | None = None


class Calls:
    __slots__ = ("_clock", "_grace", "_outbox", "_players", "_round", "owed")

    def __init__(
        self, round: Round, players: Sequence[Seat], grace: float, clock: Clock, outbox: Outbox
    ) -> None:
        self._round = round
        self._players = players
        self._grace = grace
        self._clock = clock
        self._outbox = outbox
        self.owed: dict[int, OwedCall] = {}  # By seat number.

    def renew(self, number: int) -> None:
        """Forget this seat's clock, and start a new one if it owes a call and could make it."""
        self.owed.pop(number, None)
        if number in self._round.owes_call and self._players[number].present:
            self.owed[number] = OwedCall(self._clock.now + self._grace)

    def deadline(self) -> float:
        return min([call.due for call in self.owed.values()]) if self.owed else math.inf

    def catchable(self) -> tuple[int, ...]:
        if not self.owed:
            return ()
        return tuple([number for number, call in self.owed.items() if call.catchable])

    def tick(self, chance: random.Random) -> bool:
        """True if the view has changed."""
        before, now = self.catchable(), self._clock.now
        for number, call in self.owed.items():
            if call.due > now:
                continue
            call.due = math.inf
            if self._round.rules.call == "timed":
                self._ping(number, None)
            elif not call.catchable:
                call.catchable, call.due = True, now + BOT_CATCH_SECONDS
            elif bots := [s for n, s in enumerate(self._players) if s.bot and self._round.is_in(n)]:
                self._ping(number, chance.choice(bots).name)
        return self.catchable() != before

    def catch(self, catcher: Seat) -> None:
        targets = [number for number in self.catchable() if number != catcher.number]
        if not targets:
            raise Refusal("nobody_to_catch")
        for number in targets:
            self._ping(number, catcher.name)

    def _ping(self, number: int, caught_by: str | None) -> None:
        self.owed[number] = OwedCall(math.inf, pinged=True, caught_by=caught_by)
        if person := self._players[number].person:
            self._outbox.tell(person, Ping())
