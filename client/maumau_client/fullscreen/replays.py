"""The finished rounds, and one of them step by step."""

import math
import time
from contextlib import suppress
from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.views import ReplayStep, RoundInfo

from ..model import Entry, in_order, name_at
from ..text import rules, turn
from ..tui.canvas import Canvas
from ..tui.cells import clip, width_of
from ..tui.lists import ListView
from .base import Key, Screen, Ui
from .drawing.cards import card_size, chips
from .drawing.loader import Loader
from .drawing.log import draw_log
from .drawing.motion import flights
from .drawing.round_view import draw_round
from .drawing.scene import Scene

_HALF_A_PAGE = 50  # A page that starts earlier also serves for stepping back.
_STEPS_IN_LOG = 40
_STEP_SECONDS = 0.8


class FinishedRounds(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._rounds: list[RoundInfo] = []
        self._more = True
        self._loader = Loader(ui, replies.Rounds)
        self._list = ListView()
        self._fetch()

    def _fetch(self) -> None:
        if self._more and self._list.index >= len(self._rounds) - 10:
            before = self._rounds[-1].record if self._rounds else None
            self._loader.ask(requests.AskRounds(before))

    def received(self, message: replies.Reply) -> None:
        if self._loader.received(message) and isinstance(message, replies.Rounds):
            self._rounds += message.rounds
            self._more = message.more

    def press(self, name: str) -> bool:
        known = super().press(name)
        self._fetch()
        return known

    def title(self) -> list[str]:
        return [self.words("title.rounds")]

    def keys(self) -> list[Key]:
        if not self._rounds:
            return self._loader.keys() + self.back_keys("f")
        replay = partial(self._replay, self._list.fit(len(self._rounds)))
        return [*self._list.keys(), Key("enter", replay, "replay"), *self.back_keys("f")]

    def _replay(self, index: int) -> None:
        self._list.go(index)
        self.ui.open(ReplayScreen(self.ui, self._rounds[index].record))

    def draw(self, canvas: Canvas) -> None:
        words = self.words
        if not self._rounds:
            canvas.put(0, 0, self._loader.status() if self._more else words("nothing_yet"))
            return
        columns = {"time": 2, "table": 20, "players": 42, "winner": 52}
        for key, x in columns.items():
            canvas.put(x, 0, words(f"column.{key}"), "faint")
        body = canvas.area(0, 1)
        for y, index in self._list.rows(body, len(self._rounds)):
            info, chosen, ended = self._rounds[index], index == self._list.index, ""
            with suppress(OverflowError, OSError, ValueError):
                ended = time.strftime("%Y-%m-%d %H:%M", time.localtime(info.ended))
            body.put(0, y, "▶" if chosen else "", "strong")
            cells = (ended, clip(info.table, 21), str(info.players), info.winner)
            for x, text in zip(columns.values(), cells, strict=True):
                body.put(x, y, text, "strong" if chosen else "")
            body.on_click(0, y, body.width, 1, partial(self._replay, index))


class ReplayScreen(Screen):
    """The server sends the views, a page of steps at a time."""

    def __init__(self, ui: Ui, record: int) -> None:
        super().__init__(ui)
        self._record = record
        self._replay: replies.Replay | None = None
        self._steps: dict[int, ReplayStep] = {}
        self._step = 0
        self._playing = False
        self._moved_at = -math.inf
        self._loader = Loader(ui, replies.Replay)
        self._list = ListView()
        self._fetch()

    def _fetch(self) -> None:
        wanted = range(max(0, self._step - _STEPS_IN_LOG), self._step + 1)
        missing = [step for step in wanted if step not in self._steps]
        if missing:
            self._loader.ask(
                requests.AskReplay(self._record, missing[0] // _HALF_A_PAGE * _HALF_A_PAGE)
            )

    def received(self, message: replies.Reply) -> None:
        if isinstance(message, replies.Replay) and message.info.record != self._record:
            return
        if self._loader.received(message) and isinstance(message, replies.Replay):
            known, self._replay = len(self._steps), message
            self._steps.update(enumerate(message.steps, message.start))
            if len(self._steps) > known:  # The steps in sight may reach into another page.
                self._fetch()

    def title(self) -> list[str]:
        words, replay = self.words, self._replay
        where = [replay.info.table, rules.preset(words, replay.rules)] if replay else []
        return [words("title.replay"), *where]

    def keys(self) -> list[Key]:
        steps = self._replay.length if self._replay else 0
        return [
            *self._loader.keys(),
            Key("left", partial(self._step_by, -1), "step", "←→"),
            *(Key(name, partial(self._step_by, 1)) for name in ("right", "enter")),
            Key("p", self._play_or_stop, "stop" if self._playing else "autoplay"),
            Key(" ", self._play_or_stop),
            Key("home", partial(self._step_by, -steps), "first_step"),
            Key("end", partial(self._step_by, steps), "last_step"),
            *self._list.keys(""),
            *self.back_keys("v"),
        ]

    @property
    def _last_step(self) -> int:
        return max(0, self._replay.length - 1) if self._replay else 0

    def _step_by(self, steps: int) -> None:
        self._playing = False
        self._go(self._step + steps)

    def _play_or_stop(self) -> None:
        self._playing = not self._playing
        if self._playing:
            self._go(0 if self._step == self._last_step else self._step + 1)

    def _go(self, number: int) -> None:
        number = max(0, min(self._last_step, number))
        # Only a step forward shows its cards moving.
        self._moved_at = self.ui.session.clock() - (0 if number > self._step else _STEP_SECONDS / 2)
        self._step = number
        if step := self._steps.get(number):
            self._list.go(step.round.turn)
        self._fetch()

    def _play_on(self) -> None:
        """While it plays by itself, the clock takes the steps."""
        if self._playing and self._step in self._steps:
            if self.ui.session.clock() >= self._moved_at + _STEP_SECONDS:
                self._go(self._step + 1)
            self._playing = self._step < self._last_step
            self.ui.redraw_in(self._moved_at + _STEP_SECONDS - self.ui.session.clock())

    def _log(self, players: tuple[str, ...]) -> list[Entry]:
        return [
            Entry(event, players, at=self._moved_at if number == self._step else -math.inf)
            for number in range(max(0, self._step - _STEPS_IN_LOG), self._step + 1)
            if number in self._steps
            for event in self._steps[number].events
        ]

    def draw(self, canvas: Canvas) -> None:
        self._play_on()
        replay, step, me = self._replay, self._steps.get(self._step), self.model.name
        if replay is None or step is None:
            canvas.put(0, 0, self._loader.status())
            return
        words, players, size = self.words.at(replay.rules), replay.players, card_size(canvas)
        rows = max(1, min(len(step.hands), canvas.height - (size.height + 7 if size else 5)))
        y, log = canvas.height - rows - 1, self._log(players)
        hands = [in_order(hand) for hand in step.hands]
        scene = Scene(words, step.round, players, {}, me, flights(self.ui, log), hands)
        draw_log(draw_round(canvas.area(0, 0, height=y), scene, size).log, words, log, me)
        self._draw_progress(canvas.area(0, y, height=1))
        places = step.result.places if step.result else step.round.out
        self._draw_hands(canvas.area(0, y + 1), scene, places)

    def _draw_progress(self, canvas: Canvas) -> None:
        text = self.words("replay.step", step=self._step, steps=self._last_step)
        canvas.put(0, 0, text, "strong")
        bar = canvas.area(width_of(text) + 1 + len(str(self._last_step)) - len(str(self._step)), 0)
        bar.put(0, 0, "─" * bar.width, "faint")
        bar.put(0, 0, "═" * (bar.width * self._step // max(1, self._last_step)), "good")

    def _draw_hands(self, canvas: Canvas, scene: Scene, places: tuple[int, ...]) -> None:
        widest = min(max(map(width_of, scene.players), default=0), canvas.width // 4)
        for y, seat in self._list.rows(canvas, len(scene.open_hands)):
            mark = "▶" if seat == scene.round.turn else " "
            canvas.put(0, y, f"{mark} {clip(name_at(scene.players, seat), widest)}")
            line = chips(scene.words, scene.open_hands[seat])
            if seat in places:
                line.insert(0, ("strong", f"{turn.in_place(scene.words, places.index(seat) + 1)} "))
            canvas.spans(widest + 4, y, line)
