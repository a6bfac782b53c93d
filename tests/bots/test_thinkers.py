import asyncio
import random

from maumau_server.bots.thinkers import THINK_SECONDS, Thinkers
from maumau_server.tables.venue import Question
from maumau_server.views import sight
from tests.support.programs import PATIENCE
from tests.support.rounds import deal

ROUND = deal(random.Random(2), 2)


def test_a_worker_answers_with_a_legal_move():
    async def think():
        answers = asyncio.Queue()
        thinkers = Thinkers(lambda question, action: answers.put_nowait(action), PATIENCE)
        thinkers.ask(Question(1, 1, sight(ROUND)))
        try:
            return await asyncio.wait_for(answers.get(), PATIENCE)
        finally:
            await thinkers.stop()

    assert ROUND.why_not(asyncio.run(think())) is None


def test_the_more_think_at_once_the_less_each_does(monkeypatch):
    monkeypatch.setattr("maumau_server.bots.thinkers.time", type("Stopped", (), {"monotonic": int}))
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(Thinkers, "_run_worker", lambda self: asyncio.sleep(0))

    async def share(questions):
        thinkers = Thinkers(print, bot_delay=1)
        for table in range(questions):
            thinkers.ask(Question(table, 1, sight(ROUND)))
        return (await thinkers._next())[1]

    assert [asyncio.run(share(n)) for n in (1, 3, 9)] == [THINK_SECONDS, 0.9 / 3, 0.9 / 9]
