"""Who has won most, this evening and of all time."""

from maumau_protocol import replies, requests

from ...phrases import party
from ..base import Key, Screen, Ui
from ..widgets.canvas import Canvas
from ..widgets.list_view import ListView
from ..widgets.loader import Loader
from ..widgets.text import clip


class LeaderboardScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._scores: replies.Scores | None = None
        self._all_time = False
        self._list = ListView()
        self._loader = Loader(ui, replies.Scores)
        self._loader.ask(requests.AskScores())

    def received(self, message: replies.Reply) -> None:
        if self._loader.received(message) and isinstance(message, replies.Scores):
            self._scores = message

    def title(self) -> list[str]:
        return [self.words("title.scores")]

    def keys(self) -> list[Key]:
        return [
            Key("left", self._switch, "span", "←→"),
            Key("right", self._switch),
            *self._loader.keys(),
            *self._list.keys("scroll"),
            *self.back_keys("s"),
        ]

    def _switch(self) -> None:
        self._all_time = not self._all_time

    def draw(self, canvas: Canvas) -> None:
        words, x = self.words, 0
        for key, shown in (("evening", not self._all_time), ("all_time", self._all_time)):
            label = words(f"scores.{key}")
            x = (
                canvas.put(x, 0, f"[{label}]" if shown else f" {label} ", "banner" if shown else "")
                + 1
            )
        canvas.on_click(0, 0, x, 1, self._switch)
        scores = self._scores
        board = (scores.all_time if self._all_time else scores.evening) if scores else ()
        if not board:
            canvas.put(0, 2, words("nothing_yet") if scores else self._loader.status())
            return
        start = min(32, max(14, canvas.width - 42))
        ends = [start + offset for offset in (7, 15, 24, 40)]
        canvas.put(5, 2, words("column.player"), "faint")
        for end, key in zip(ends, ("rounds", "wins", "points", "missed"), strict=True):
            canvas.right(end, 2, words(f"column.{key}"), "faint")
        body = canvas.area(0, 3)
        for y, index in self._list.scrolled(body, len(board)):
            s = board[index]
            style = "strong" if s.name == self.model.name and not s.bot else ""
            body.put(0, y, f"{index + 1:3}  {clip(party.scorer(words, s), start - 5)}", style)
            for end, figure in zip(ends, (s.rounds, s.wins, s.points, s.missed_calls), strict=True):
                body.right(end, y, str(figure), style)
