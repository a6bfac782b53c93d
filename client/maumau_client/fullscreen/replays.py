"""The finished rounds, and one of them step by step."""

import math
import time
from contextlib import suppress
from functools import partial

from maumau_protocol import Offline, replies, requests
from maumau_protocol.views import ReplayStep, RoundInfo

from ..state.model import Entry, in_order, name_at
from ..text import rules, turn
from ..tui.canvas import Canvas
from ..tui.cells import width_of
from ..tui.layer import Key
from ..tui.lists import Column, Cursor, Item
from .base import Screen, Ui
from .drawing.cards import card_size, chips, with_suits
from .drawing.motion import flights
from .drawing.round_view import draw_round
from .drawing.scene import Scene
from .log import draw_log

_HALF_A_PAGE = 50  # A page that starts earlier also serves for stepping back.
_STEPS_IN_LOG = 40
_STEP_SECONDS = 0.8


class FinishedRounds(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._items: list[Item] = []
        self._more = True
        self._oldest: int | None = None
        self._cursor = Cursor()
        ui.session.fetch(requests.AskRounds())

    def tick(self) -> None:
        near_the_end = self._items and self._cursor.index(self._items) >= len(self._items) - 10
        if self._more and near_the_end:
            self._more = False  # Until the answer says otherwise.
            self.ui.session.fetch(requests.AskRounds(self._oldest))

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Rounds):
            self._items += map(self._item, message.rounds)
            self._more = message.more
            self._oldest = message.rounds[-1].record if message.rounds else self._oldest

    def _item(self, info: RoundInfo) -> Item:
        ended = ""
        with suppress(OverflowError, OSError, ValueError):
            ended = time.strftime("%Y-%m-%d %H:%M", time.localtime(info.ended))
        return Item(
            [ended, info.table, str(info.players), info.winner],
            lambda: self.ui.open(ReplayScreen(self.ui, info.record)),
            identity=info.record,
        )

    def title(self) -> list[str]:
        return [self.words("title.rounds")]

    def keys(self) -> list[Key]:
        return self._cursor.keys(self._items, "replay") + self.back_keys("f")

    def draw(self, canvas: Canvas) -> None:
        if not self._items:
            canvas.put(
                0, 0, self.awaited(replies.Rounds) if self._more else self.words("nothing_yet")
            )
            return
        names = "time", "table", "players", "winner"
        columns = [
            Column(self.words(f"column.{n}"), n == "players", n in names[1:3]) for n in names
        ]
        self._cursor.draw(canvas, self._items, columns)


class ReplayScreen(Screen):
    """The server sends the views, a page of steps at a time. The default is the last round here."""

    def __init__(self, ui: Ui, record: int = 0) -> None:
        super().__init__(ui)
        table = self.model.table
        self._record = record or (table.result.record if table and table.result else 0)
        self._replay: replies.Replay | None = None
        self._steps: dict[int, ReplayStep] = {}
        self._step = 0
        self._playing = False
        self._with_bot = False  # Each step also shows what a bot would play.
        self._moved_at = -math.inf
        self._cursor = Cursor(mark="")
        self._fetch()

    def _fetch(self) -> None:
        wanted = range(max(0, self._step - _STEPS_IN_LOG), self._step + 1)
        missing = [step for step in wanted if step not in self._steps]
        if missing and not (self._replay and self.ui.session.awaits(replies.Replay)):
            start = missing[0] // _HALF_A_PAGE * _HALF_A_PAGE
            self.ui.session.fetch(requests.AskReplay(self._record, start))

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Replay) and message.info.record == self._record:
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
            Key("left", partial(self._step_by, -1), "step", "←→"),
            *(Key(name, partial(self._step_by, 1)) for name in ("right", "enter")),
            Key(
                " ",
                self._play_or_stop,
                "stop" if self._playing else "autoplay",
                self.words("cap.space"),
            ),
            Key("h", self._show_bot, "bot_move"),
            Key("home", partial(self._step_by, -steps), "first_step"),
            Key("end", partial(self._step_by, steps), "last_step"),
            Key("up", partial(self.ui.scroll, -1)),
            Key("down", partial(self.ui.scroll, 1)),
            *self.back_keys("v"),
        ]

    @property
    def _last_step(self) -> int:
        return max(0, self._replay.length - 1) if self._replay else 0

    def _show_bot(self) -> None:
        self._with_bot = not self._with_bot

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
            self._cursor.name = step.round.turn
        self._fetch()

    def tick(self) -> None:
        """While it plays by itself, the clock takes the steps."""
        if self._playing and self._step in self._steps:
            if self.ui.session.clock() >= self._moved_at + _STEP_SECONDS:
                self._go(self._step + 1)
            self._playing = self._step < self._last_step

    def _log(self, players: tuple[str, ...]) -> list[Entry]:
        return [
            Entry(event, players, at=self._moved_at if number == self._step else -math.inf)
            for number in range(max(0, self._step - _STEPS_IN_LOG), self._step + 1)
            if number in self._steps
            for event in self._steps[number].events
        ]

    def draw(self, canvas: Canvas) -> None:
        replay, step, me = self._replay, self._steps.get(self._step), self.model.name
        if replay is None or step is None:
            canvas.put(0, 0, self.awaited(replies.Replay))
            return
        if self._playing:
            canvas.redraw_in(self._moved_at + _STEP_SECONDS - self.ui.session.clock())
        words, players, size = self.words.at(replay.rules), replay.players, card_size(canvas)
        rows = max(1, min(len(step.hands), canvas.height - (size.height + 7 if size else 5)))
        if self._with_bot:
            advice = turn.bot_move(words, players, step)
            canvas.spans(0, canvas.height - 1, with_suits(advice, "loud"))
            canvas = canvas.area(0, 0, height=canvas.height - 1)
        y, log = canvas.height - rows - 1, self._log(players)
        hands = [in_order(hand) for hand in step.hands]
        scene = Scene(
            words, step.round, players, {}, me, flights(self.ui, canvas, log, step.round), hands
        )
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
        items = []
        for seat, hand in enumerate(scene.open_hands):
            mark, line = "►" if seat == scene.round.turn else " ", chips(scene.words, hand)
            if seat in places:
                line.insert(0, ("strong", f"{turn.in_place(scene.words, places.index(seat) + 1)} "))
            items.append(
                Item([mark, name_at(scene.players, seat), line], lambda: None, identity=seat)
            )
        self._cursor.draw(canvas, items)
