"""The finished rounds, and one of them step by step."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from maumau_protocol import events, replies, requests
from maumau_protocol.views import ReplayStep, RoundInfo

from ..model import Entry, in_order, name_at
from ..phrases import rules
from .base import Cursor, Key, Screen
from .canvas import Canvas, clip
from .cards import card_size, chips
from .felt import Scene, draw_felt

if TYPE_CHECKING:
    from .ui import Ui

_STEPS_IN_LOG = 40


class FinishedRounds(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._rounds: list[RoundInfo] = []
        self._more = True
        self._asked = False
        self._cursor = Cursor()
        self._fetch()

    def _fetch(self) -> None:
        if self._more and not self._asked and self._cursor.index >= len(self._rounds) - 10:
            before = self._rounds[-1].record if self._rounds else None
            self._asked = self.ui.send(requests.AskRounds(before))

    def received(self, message: replies.Reply) -> None:
        if isinstance(message, replies.Rounds) and self._asked:
            self._rounds += message.rounds
            self._more = message.more
        if isinstance(message, replies.Rounds | replies.Refused | replies.Welcome):
            self._asked = False

    def press(self, name: str) -> bool:
        known = super().press(name)
        self._fetch()
        return known

    def title(self) -> list[str]:
        return [self.words("title.rounds")]

    def keys(self) -> list[Key]:
        if not self._rounds:
            return self.back_keys("f")
        replay = partial(self._replay, self._cursor.fit(len(self._rounds)))
        return [*self._cursor.keys(), Key("enter", replay, "replay"), *self.back_keys("f")]

    def _replay(self, index: int) -> None:
        self._cursor.go(index)
        self.ui.open(ReplayScreen(self.ui, self._rounds[index].record))

    def draw(self, canvas: Canvas) -> None:
        words = self.words
        if not self._rounds:
            canvas.put(0, 0, words("loading" if self._more else "nothing_yet"))
            return
        columns = {"time": 2, "table": 20, "players": 42, "winner": 52}
        for key, x in columns.items():
            canvas.put(x, 0, words(f"column.{key}"), "faint")
        body = canvas.area(0, 1)
        for y, index in self._cursor.rows(body, len(self._rounds)):
            info, chosen, ended = self._rounds[index], index == self._cursor.index, ""
            with suppress(OverflowError, OSError, ValueError):
                ended = time.strftime("%Y-%m-%d %H:%M", time.localtime(info.ended))
            body.put(0, y, "▶" * chosen, "strong")
            cells = (ended, clip(info.table, 21), str(info.players), info.winner)
            for x, text in zip(columns.values(), cells, strict=True):
                body.put(x, y, text, "strong" * chosen)
            body.on_click(0, y, body.width, 1, partial(self._replay, index))


class ReplayScreen(Screen):
    """The server sends the views, a page of steps at a time."""

    def __init__(self, ui: Ui, record: int) -> None:
        super().__init__(ui)
        self._record = record
        self._replay: replies.Replay | None = None
        self._steps: dict[int, ReplayStep] = {}
        self._step = 0
        self._asked = False
        self._cursor = Cursor()
        self._fetch()

    def _fetch(self) -> None:
        wanted = range(max(0, self._step - _STEPS_IN_LOG), self._step + 1)
        missing = [step for step in wanted if step not in self._steps]
        if missing and not self._asked:
            self._asked = self.ui.send(requests.AskReplay(self._record, missing[0] // 50 * 50))

    def received(self, message: replies.Reply) -> None:
        if isinstance(message, replies.Replay) and message.info.record == self._record:
            self._replay = message
            self._steps.update(enumerate(message.steps, message.start))
        if isinstance(message, replies.Replay | replies.Refused | replies.Welcome):
            self._asked = False

    def title(self) -> list[str]:
        words, replay = self.words, self._replay
        where = [replay.info.table, rules.preset(words, replay.rules)] if replay else []
        return [words("title.replay"), *where]

    def keys(self) -> list[Key]:
        steps = self._replay.length if self._replay else 0
        return [
            Key("left", partial(self._move, -1), "step", "←→"),
            *(Key(name, partial(self._move, 1)) for name in ("right", " ", "enter")),
            Key("home", partial(self._move, -steps), "ends", "Home End"),
            Key("end", partial(self._move, steps)),
            *self._cursor.keys(""),
            *self.back_keys("v"),
        ]

    def _move(self, steps: int) -> None:
        last = self._replay.length - 1 if self._replay else 0
        self._step = max(0, min(last, self._step + steps))
        if step := self._steps.get(self._step):
            self._cursor.go(step.round.turn)
        self._fetch()

    def draw(self, canvas: Canvas) -> None:
        words, replay, step = self.words, self._replay, self._steps.get(self._step)
        if replay is None or step is None:
            canvas.put(0, 0, words("loading"))
            return
        players, size = replay.players, card_size(canvas)
        shown: list[events.GameEvent] = []
        for number in range(max(0, self._step - _STEPS_IN_LOG), self._step + 1):
            shown += self._steps[number].events if number in self._steps else ()
        log = [Entry(event, players) for event in shown]
        rows = max(1, min(len(step.hands), canvas.height - (size.height + 6 if size else 5)))
        y = canvas.height - rows - 1
        scene = Scene(step.round, players, {}, log, self.model.name)
        draw_felt(canvas.area(0, 0, height=y - bool(size)), words, scene, size)
        canvas.put(0, y, words("replay.step", step=self._step, steps=replay.length - 1), "strong")
        hands = canvas.area(0, y + 1)
        for row, seat in self._cursor.rows(hands, len(step.hands)):
            mark = "▶" if seat == step.round.turn else " "
            hands.put(0, row, f"{mark} {clip(name_at(players, seat), 14)}")
            hands.spans(18, row, chips(words, in_order(step.hands[seat])))
