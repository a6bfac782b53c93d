"""A party's podium and awards, when it ends or is looked up."""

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
        self._opened = ui.session.clock()

    def title(self) -> list[str]:
        return [self.words("title.results")]

    def keys(self) -> list[Key]:
        return self.back_keys()

    def draw(self, canvas: Canvas) -> None:
        notes = {"strong": how_you_did(self.words, self._results), "": self._saved}
        lines = [
            (s, line) for s, text in notes.items() if text for line in wrap(text, canvas.width)
        ]
        top = canvas.height - len(lines := lines[: canvas.height // 3])
        draw_results(self.ui, canvas.area(0, 0, height=top), self._results, self._opened)
        for y, (style, line) in enumerate(lines, top):
            canvas.centre(y, line, style)
