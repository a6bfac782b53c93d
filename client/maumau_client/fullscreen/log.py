"""Scrolling back through the log: where it stands, or in the whole window if it has no room."""

from functools import partial

from ..tui.canvas import Canvas
from .base import Key, Screen, Ui
from .drawing.log import LogView
from .main_screen import MainScreen

_LEAST_ROWS = 3


class LogScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._log = LogView()

    def title(self) -> list[str]:
        return [self.words("title.log")]

    def keys(self) -> list[Key]:
        return [
            Key("up", partial(self._log.scroll, -1), "scroll", "↑↓"),
            Key("down", partial(self._log.scroll, 1)),
            Key("pageup", partial(self._log.page, -1)),
            Key("pagedown", partial(self._log.page, 1)),
            *self.back_keys(),
        ]

    def close(self) -> None:
        self.model.unread.clear()
        super().close()

    def draw(self, canvas: Canvas) -> None:
        self._log.draw(canvas, self.words, self.model)


class ScreenWithLog(MainScreen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._log = LogView()

    def log_keys(self) -> list[Key]:
        return [
            Key("pageup", self._page_up, "older", "PgUp", listed=False),
            Key("pagedown", partial(self._log.page, 1), "newer", "PgDn", listed=False),
            Key("escape", self._catch_up),
        ]

    def _catch_up(self) -> None:
        self.model.unread.clear()
        self._log = LogView()

    def _page_up(self) -> None:
        if self._log.height < _LEAST_ROWS:
            self.ui.open(LogScreen(self.ui))
        else:
            self._log.page(-1)

    def scroll(self, lines: int) -> None:
        if lines < 0 and self._log.height < _LEAST_ROWS:
            self._page_up()
        else:
            self._log.scroll(lines)

    def draw_log(self, canvas: Canvas) -> None:
        self._log.draw(canvas, self.words, self.model)
