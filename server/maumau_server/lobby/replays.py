"""Pages of replays. A huge round takes long to play again, so each is a long job."""

from functools import partial

from maumau_protocol.codec import pack
from maumau_protocol.framing import frame, frame_with_list
from maumau_protocol.replies import Refused, Replay
from maumau_protocol.requests import AskReplay

from ..game.views import replay_step
from ..long_jobs import LongJobs, Work
from ..older_clients import check_can_play
from ..outbox import Outbox
from ..person import Connection, Person
from ..refusal import Refusal
from ..saved_format import StoredRound
from .history import History

_STEPS_PER_PAGE = 100
_FAILED = frame(Refused("server_error", AskReplay.tag))


def send_page(
    person: Person, request: AskReplay, history: History, jobs: LongJobs, outbox: Outbox
) -> None:
    jobs.check_room()
    if (stored := history.round(request.record)) is None:
        raise Refusal("no_such_round")
    check_can_play(person, stored.start.rules)
    if asker := person.connection:
        job = _send_page(asker, stored, request.start, outbox)
        jobs.start(asker, job, "a replay", partial(outbox.send, asker, _FAILED))


def _send_page(asker: Connection, stored: StoredRound, start: int, outbox: Outbox) -> Work[None]:
    """Step 0 is the deal, and step N shows the table after the Nth action."""
    record, length, steps = stored.start, stored.length + 1, []
    round = record.deal()
    for step in range(min(length, start + _STEPS_PER_PAGE)):
        events = round.apply(next(stored.actions)) if step else round.history
        yield 2
        if step >= start:
            steps.append(pack(replay_step(round, events, step, stored.info.record)))
            yield 2 + len(record.players) // 20
    page = Replay(stored.info, record.players, record.rules, length, start, ())
    outbox.send(asker, frame_with_list(page, "steps", steps))
