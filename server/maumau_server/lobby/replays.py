"""Pages of replays, built a slice at a time so that a huge round holds up no table."""

import math
from collections import deque
from collections.abc import Iterator

from maumau_protocol.codec import pack
from maumau_protocol.framing import frame, frame_with_list
from maumau_protocol.replies import Refused, Replay
from maumau_protocol.requests import AskReplay, Pong

from ..game.views import replay_step
from ..older_clients import check_can_play
from ..outbox import Crash, Outbox
from ..person import Connection, Person
from ..refusal import Refusal
from ..saved_format import StoredRound
from .history import History

_STEPS_PER_PAGE = 100
_MOST_WAITING = 64
_SLICE = 400  # Work is counted in actions replayed. An ordinary page takes one slice.

# Yields the work done since it last yielded, and in the end the frame.
_Answer = Iterator[int | bytes]


class Replays:
    def __init__(self, history: History, outbox: Outbox) -> None:
        self._history = history
        self._outbox = outbox
        self._waiting: deque[tuple[Connection, _Answer]] = deque()

    def ask(self, person: Person, request: AskReplay) -> None:
        if len(self._waiting) >= _MOST_WAITING:
            raise Refusal("too_fast")
        if (stored := self._history.round(request.record)) is None:
            raise Refusal("no_such_round")
        check_can_play(person, stored.start.rules)
        if person.connection:
            self._waiting.append((person.connection, _page(stored, request.start)))
            self.tick()

    def pong(self, person: Person) -> None:
        """It comes after the answers to all that they asked before."""
        if person.connection and any(asker is person.connection for asker, _ in self._waiting):
            self._waiting.append((person.connection, iter([frame(Pong())])))
        else:
            self._outbox.tell(person, Pong())

    def deadline(self) -> float:
        return -math.inf if self._waiting else math.inf

    def tick(self) -> None:
        work = 0
        while self._waiting and work < _SLICE:
            connection, answer = self._waiting[0]
            try:
                progress = next(answer)
            except Exception as error:
                self._outbox.report(Crash("a replay", error))
                progress = frame(Refused("server_error", AskReplay.tag))
            if isinstance(progress, bytes):
                self._outbox.send(connection, progress)
                self._waiting.popleft()
            else:
                work += progress


def _page(stored: StoredRound, start: int) -> _Answer:
    """Step 0 is the deal, and step N shows the table after the Nth action."""
    record, length, steps = stored.start, stored.length + 1, []
    round = record.deal()
    for step in range(min(length, start + _STEPS_PER_PAGE)):
        events = round.apply(next(stored.actions)) if step else round.history
        yield 1
        if step >= start:
            steps.append(pack(replay_step(round, events, step, stored.info.record)))
            yield 2 + len(record.players) // 20
    page = Replay(stored.info, record.players, record.rules, length, start, ())
    yield frame_with_list(page, steps)
