"""Who has won most: at this party, of all time, and at earlier parties."""

from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.views import PartyInfo, Score

from ..text import party
from ..tui.canvas import Canvas
from ..tui.cells import clip, width_of
from ..tui.lists import ListView
from .base import Key, Screen, Ui
from .drawing.loader import Loader

_PRESENT, _ALL_TIME, _EARLIER = range(3)  # The tabs. Each earlier party has one.


class LeaderboardScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._present: replies.Scores | None = None
        self._earlier: dict[int, replies.Scores] = {}
        self._tab = _PRESENT
        self._list = ListView()
        self._loader = Loader(ui, replies.Scores)
        self._loader.ask(requests.AskScores())

    def received(self, message: replies.Reply) -> None:
        if self._loader.received(message) and isinstance(message, replies.Scores):
            if self._present is None:
                self._present = message
            elif message.party and message.party.number not in self._earlier:
                self._earlier[message.party.number] = message
                self._show(self._tab)

    def title(self) -> list[str]:
        return [self.words("title.scores")]

    def keys(self) -> list[Key]:
        return [
            Key("left", partial(self._show, self._tab - 1), "span", "←→"),
            Key("right", partial(self._show, self._tab + 1)),
            *self._loader.keys(),
            *self._list.keys("scroll"),
            *self.back_keys("s"),
        ]

    def _parties(self) -> list[PartyInfo]:
        """The earlier ones, newest first."""
        scores = self._present
        others = [info for info in scores.parties if info != scores.party] if scores else []
        return sorted(others, key=lambda info: -info.number)

    def _show(self, tab: int) -> None:
        parties = self._parties()
        self._tab = tab % (_EARLIER + len(parties))
        self._list.go(0)
        if self._tab >= _EARLIER and self._scores() is None:
            self._loader.ask(requests.AskScores(parties[self._tab - _EARLIER].number))

    def _scores(self) -> replies.Scores | None:
        if self._tab < _EARLIER:
            return self._present
        return self._earlier.get(self._parties()[self._tab - _EARLIER].number)

    def _labels(self) -> list[str]:
        now = self._present.party if self._present else None
        labels = [now.title if now and now.title else self.words("scores.evening")]
        labels.append(self.words("scores.all_time"))
        return labels + list(map(party.title, self._parties()))

    def _draw_tabs(self, canvas: Canvas) -> None:
        labels, first, x = [clip(label, 30) for label in self._labels()], self._tab, 0
        while (
            first and sum(width_of(t) + 3 for t in labels[first - 1 : self._tab + 2]) < canvas.width
        ):
            first -= 1
        for tab, label in enumerate(labels[first:], first):
            style, text = ("banner", f"[{label}]") if tab == self._tab else ("", f" {label} ")
            canvas.on_click(x, 0, width_of(text), 1, partial(self._show, tab))
            x = canvas.put(x, 0, text, style) + 1

    def draw(self, canvas: Canvas) -> None:
        words, scores = self.words, self._scores()
        self._draw_tabs(canvas)
        if scores is None:
            canvas.put(0, 2, self._loader.status())
            return
        if self._tab != _ALL_TIME and scores.party and scores.party.champions:
            canvas.put(
                0, 1, words("scores.champions", names=", ".join(scores.party.champions)), "loud"
            )
        if board := scores.all_time if self._tab == _ALL_TIME else scores.evening:
            self._draw_board(canvas.area(0, 2), board)
        else:
            canvas.put(0, 2, words("nothing_yet"))

    def _draw_board(self, canvas: Canvas, board: tuple[Score, ...]) -> None:
        words, start = self.words, min(32, max(14, canvas.width - 51))
        columns = {"rounds": 7, "wins": 15, "points": 24, "matches": 33, "missed": 49}
        ends = [start + offset for offset in columns.values()]
        canvas.put(5, 0, words("column.player"), "faint")
        for end, key in zip(ends, columns, strict=True):
            canvas.right(end, 0, words(f"column.{key}"), "faint")
        body = canvas.area(0, 1)
        for y, index in self._list.scrolled(body, len(board)):
            score = board[index]
            style = "strong" if score.name == self.model.name and not score.bot else ""
            body.put(0, y, f"{index + 1:3}  {clip(party.scorer(words, score), start - 5)}", style)
            figures = score.rounds, score.wins, score.points, score.match_wins, score.missed_calls
            for end, figure in zip(ends, figures, strict=True):
                body.right(end, y, str(figure), style)
