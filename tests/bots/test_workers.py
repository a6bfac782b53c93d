import asyncio
import random

import pytest

from maumau_server.bots.workers import THINK_SECONDS, BotWorkers
from maumau_server.game.views import bot_view
from maumau_server.outbox import Question
from tests.support.programs import PATIENCE
from tests.support.rounds import deal

ROUND = deal(random.Random(2), 2)


@pytest.mark.parametrize("can_start", [True, False])
def test_a_question_gets_a_legal_move_even_if_no_worker_starts(can_start, monkeypatch):
    if not can_start:
        monkeypatch.setattr(
            "maumau_server.bots.workers.child_command", lambda module: ["no such program"]
        )

    async def think():
        answers = asyncio.Queue()
        workers = BotWorkers(lambda question, action: answers.put_nowait(action))
        workers.ask(Question(1, 1, bot_view(ROUND), PATIENCE))
        try:
            return await asyncio.wait_for(answers.get(), PATIENCE)
        finally:
            await workers.stop()

    assert ROUND.why_not(asyncio.run(think())) is None


def test_the_more_think_at_once_the_less_each_does(monkeypatch):
    monkeypatch.setattr("maumau_server.bots.workers.time", type("Stopped", (), {"monotonic": int}))
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(BotWorkers, "_run_worker", lambda self: asyncio.sleep(0))

    async def share(questions):
        workers = BotWorkers(print)
        for table in range(questions):
            workers.ask(Question(table, 1, bot_view(ROUND), seconds=1))
        return (await workers._next())[1]

    assert [asyncio.run(share(n)) for n in (1, 3, 9)] == [THINK_SECONDS, 0.9 / 3, 0.9 / 9]
