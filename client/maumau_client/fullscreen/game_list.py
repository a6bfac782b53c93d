"""Choosing a game from a list, and saving one to that list."""

from collections.abc import Callable
from functools import partial

from maumau_protocol.text import tidy
from maumau_protocol.views import Settings

from ..saved_games import Game, Games
from ..start_options import Failure
from ..text import rules
from ..tui.canvas import Canvas
from ..tui.cells import clip, width_of, wrap
from ..tui.dialogs import Confirm, Question
from ..tui.lists import ListView
from .base import Key, Screen, Ui
from .drawing.cards import with_suits

_WIDEST_NAME = 20
_DETAIL_ROWS = 4


class GameList(Screen):
    def __init__(self, ui: Ui, settings: Settings, chosen: Callable[[Settings], None]) -> None:
        super().__init__(ui)
        library = Games(ui.profile.folder, ui.words)
        self._games = [g for g in library.all(settings) if ui.session.can_play(g.settings.rules)]
        self._titles = list(map(library.title, self._games))
        self._lines = [self._about(game) for game in self._games]
        self._chosen = chosen
        self._list = ListView()
        present = [not g.problem and g.settings.rules == settings.rules for g in self._games]
        self._list.go(present.index(True) if any(present) else 0)

    def _about(self, game: Game) -> str:
        if game.problem:
            return self.words("games.broken")
        return rules.about(self.words, game.settings.rules)

    def title(self) -> list[str]:
        return [self.words("title.games")]

    def keys(self) -> list[Key]:
        choose = partial(self._choose, self._list.fit(len(self._games)))
        keys = [Key("enter", choose, "ok"), Key("left", self.close)]
        return [*self._list.keys(), *keys, *self.back_keys()]

    def _choose(self, index: int) -> None:
        if problem := self._games[index].problem:
            self.ui.notify(problem)
        else:
            self.close()
            self._chosen(self._games[index].settings)

    def draw(self, canvas: Canvas) -> None:
        room = _DETAIL_ROWS if canvas.height >= 3 * _DETAIL_ROWS else 0
        body = canvas.area(0, 0, height=canvas.height - room)
        widest = min(_WIDEST_NAME, max(map(width_of, self._titles)))
        for y, index in self._list.rows(body, len(self._games)):
            chosen = index == self._list.index
            name = f"{'▶' if chosen else ' '} {clip(self._titles[index], widest)}"
            body.put(0, y, name, "strong" if chosen else "")
            line = with_suits(self._lines[index], "" if chosen else "faint")
            body.area(widest + 4, y, body.width - widest - 6, 1).spans(0, 0, line)
            action = partial(self._choose if chosen else self._list.go, index)
            body.on_click(0, y, body.width, 1, action)
        game = self._games[self._list.index]
        cards = ", ".join(rules.special_cards(self.words, game.settings.rules))
        detail = game.problem or (self._lines[self._list.index] if game.path else cards)
        for y, part in enumerate(wrap(detail, canvas.width)[:room], body.height + 1):
            canvas.spans(0, y, with_suits(part, "alert" if game.problem else ""))


def save_game(ui: Ui, settings: Settings, saved: Callable[[str], None] | None = None) -> None:
    """Asks for a name, and before replacing a game."""
    words, games = ui.words, Games(ui.profile.folder, ui.words)

    def ask(suggestion: str, problem: str = "") -> None:
        ui.open(Question(ui, words("games.ask_name"), answered, problem, suggestion, limit=30))

    def save(name: str) -> None:
        try:
            path = games.save(name, settings)
        except Failure as failure:
            ask(name, str(failure))
            return
        ui.notify(words("games.saved", name=name, path=path), "good")
        if saved:
            saved(name)

    def answered(text: str | None) -> None:
        if text is None:
            return
        if games.existing(name := tidy(text)):
            ui.open(Confirm(ui, words("games.replace", name=name), partial(save, name)))
        else:
            save(name)

    ask(settings.rules.name)
