"""Who has won most, this evening and of all time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from maumau_protocol import replies, requests

from ..phrases import party
from .base import Cursor, Key, Screen
from .canvas import Canvas, clip

if TYPE_CHECKING:
    from .ui import Ui


class Leaderboard(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._scores: replies.Scores | None = None
        self._all_time = False
        self._cursor = Cursor()
        ui.send(requests.AskScores())

    def received(self, message: replies.Reply) -> None:
        if isinstance(message, replies.Scores):
            self._scores = message
        elif isinstance(message, replies.Welcome):
            self.ui.send(requests.AskScores())

    def title(self) -> list[str]:
        return [self.words("title.scores")]

    def keys(self) -> list[Key]:
        return [
            Key("left", self._switch, "span", "←→"),
            *(Key(name, self._switch) for name in ("right", "tab")),
            *self._cursor.keys("scroll"),
            *self.back_keys("s"),
        ]

    def _switch(self) -> None:
        self._all_time = not self._all_time

    def draw(self, canvas: Canvas) -> None:
        words, x = self.words, 0
        for key, shown in (("evening", not self._all_time), ("all_time", self._all_time)):
            label = words(f"scores.{key}")
            x = canvas.put(x, 0, f"[{label}]" if shown else f" {label} ", "banner" * shown) + 1
        canvas.on_click(0, 0, x, 1, self._switch)
        scores = self._scores
        board = (scores.all_time if self._all_time else scores.evening) if scores else ()
        if not board:
            canvas.put(0, 2, words("nothing_yet" if scores else "loading"))
            return
        start = min(32, max(14, canvas.width - 42))
        ends = [start + offset for offset in (7, 15, 24, 40)]
        canvas.put(5, 2, words("column.player"), "faint")
        for end, key in zip(ends, ("rounds", "wins", "points", "missed"), strict=True):
            canvas.right(end, 2, words(f"column.{key}"), "faint")
        body = canvas.area(0, 3)
        for y, index in self._cursor.scrolled(body, len(board)):
            s = board[index]
            style = "strong" * (s.name == self.model.name and not s.bot)
            body.put(0, y, f"{index + 1:3}  {clip(party.scorer(words, s), start - 5)}", style)
            for end, figure in zip(ends, (s.rounds, s.wins, s.points, s.missed_calls), strict=True):
                body.right(end, y, str(figure), style)
