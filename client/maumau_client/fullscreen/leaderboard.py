"""Who has the most stars: at this party, of all time, and at earlier parties."""

from functools import partial

from maumau_protocol import Offline, replies, requests
from maumau_protocol.views import PartyInfo, Score

from ..text import party
from ..tui.canvas import Canvas
from ..tui.cells import clip, width_of
from ..tui.layer import Key
from ..tui.lists import Column, Item, Scroll, Table
from .base import Screen, Ui

# Each column's heading, and its field of a `Score`.
_COLUMNS = {
    "stars": "stars",
    "wins": "wins",
    "rounds": "rounds",
    "points": "points",
    "matches": "match_wins",
    "missed": "missed_calls",
}
_PRESENT, _ALL_TIME, _EARLIER = range(3)  # The tabs. Each earlier party has one.


class LeaderboardScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._present: replies.Scores | None = None
        self._earlier: dict[int, replies.Scores] = {}
        self._solo = ui.session.options.solo  # Then there is no party, and there are no stars.
        self._tab = _PRESENT
        self._scroll = Scroll()
        ui.session.fetch(requests.AskScores())

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Scores):
            if self._present is None:
                self._present = message
            elif message.party and message.party.number not in self._earlier:
                self._earlier[message.party.number] = message

    def title(self) -> list[str]:
        return [self.words("title.scores")]

    def keys(self) -> list[Key]:
        return [
            Key("left", partial(self._show, self._tab - 1), "span", "←→"),
            Key("right", partial(self._show, self._tab + 1)),
            *(
                []
                if self._tab == _ALL_TIME or self._solo
                else [Key("enter", self._ask_results, "results")]
            ),
            *self._scroll.keys(self.ui),
            *self.back_keys("s"),
        ]

    def _ask_results(self) -> None:
        earlier = self._parties()[self._tab - _EARLIER].number if self._tab >= _EARLIER else None
        self.ui.fetch(requests.AskResults(earlier))

    def _parties(self) -> list[PartyInfo]:
        """Return the earlier parties, newest first."""
        scores = self._present
        others = [info for info in scores.parties if info != scores.party] if scores else []
        return sorted(others, key=lambda info: -info.number)

    def _show(self, tab: int) -> None:
        parties = self._parties()
        self._tab = tab % (_EARLIER + len(parties))
        self._scroll = Scroll()
        if self._tab >= _EARLIER and self._scores() is None:
            self.ui.session.fetch(requests.AskScores(parties[self._tab - _EARLIER].number))

    def _scores(self) -> replies.Scores | None:
        if self._tab < _EARLIER:
            return self._present
        return self._earlier.get(self._parties()[self._tab - _EARLIER].number)

    def _labels(self) -> list[str]:
        now = self._present.party if self._present else None
        untitled = self.words("scores.today" if self._solo else "scores.evening")
        labels = [now.title if now and now.title else untitled]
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
            canvas.put(0, 2, self.awaited(replies.Scores))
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
        words, me = self.words, self._present and self._present.you
        shown = _COLUMNS if not self._solo else {k: v for k, v in _COLUMNS.items() if k != "stars"}
        columns = [Column(right=True), Column(words("column.player"))] + [
            Column(words(f"column.{key}"), right=True, optional=key not in ("stars", "wins"))
            for key in shown
        ]
        items = []
        for s in board:
            place = "" if self._solo else s.place or ""
            cells = place, party.scorer(words, s), *(getattr(s, field) for field in shown.values())
            style = "strong" if s.name == me and not s.bot else ""
            items.append(Item(list(map(str, cells)), style=style))
        table = Table(items, canvas.width - 1, columns)
        canvas.spans(0, 0, table.head())
        lines, records = list(map(table.line, items)), party.records(words, self.model)
        if self._tab == _ALL_TIME:
            lines += [[], *([("good", records[n])] for n in records if n in self.model.versus)]
        if canvas.height >= 6 and not self._solo:
            canvas.put(0, canvas.height - 1, words("stars.rule"), "faint")
            canvas = canvas.area(0, 0, height=canvas.height - 1)
        self._scroll.draw(canvas.area(0, 1), lines)
