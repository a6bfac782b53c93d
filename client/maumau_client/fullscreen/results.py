"""A party's podiums and awards, when it ends or is looked up."""

from functools import partial

from maumau_protocol.replies import Results

from ..text.results import how_you_did
from ..tui.canvas import Canvas
from ..tui.cells import wrap
from ..tui.layer import Key
from .base import Screen, Ui
from .drawing.podium import draw_results


class ResultsScreen(Screen):
    actions = ("scores", "talk", "quit")

    def __init__(self, ui: Ui, results: Results, saved: str) -> None:
        """`saved` says where the page is."""
        super().__init__(ui)
        self._results, self._saved = results, saved
        self._page, self._pages = 0, len(results.tournaments) + 1
        self._opened = ui.session.clock()

    def title(self) -> list[str]:
        page = self.words("wall.page", page=self._page + 1, pages=self._pages)
        return [self.words("title.results"), *([page] if self._pages > 1 else [])]

    def keys(self) -> list[Key]:
        if self._pages == 1:
            return self.back_keys()
        return [
            Key("enter", partial(self._turn_page, 1), "next_podium"),
            Key("right", partial(self._turn_page, 1)),
            Key("left", partial(self._turn_page, -1)),
            *self.back_keys(),
        ]

    def _turn_page(self, by: int) -> None:
        self._page, self._opened = (self._page + by) % self._pages, self.ui.session.clock()

    def draw(self, canvas: Canvas) -> None:
        notes = {"strong": how_you_did(self.words, self._results), "": self._saved}
        notes["faint"] = self.words("results.way_on") if self._results.finale else ""
        lines = [
            (s, line) for s, text in notes.items() if text for line in wrap(text, canvas.width)
        ]
        top = canvas.height - len(lines := lines[: canvas.height // 3])
        above = canvas.area(0, 0, height=top)
        draw_results(self.ui, above, self._results, self._page, self._opened)
        for y, (style, line) in enumerate(lines, top):
            canvas.centre(y, line, style)
