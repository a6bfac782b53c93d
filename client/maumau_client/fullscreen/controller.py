"""Which screen shows and which gets the keys. No terminal is needed to drive this.

Screens that are not needed to sit down are imported when they open, for a quicker start.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from maumau_protocol import Offline, events, replies

from ..actions import ACTIONS, REACTION_KEYS, perform
from ..mode import Answers, Chosen
from ..profile import Profile
from ..session import Session
from ..start_options import Failure
from ..text.words import Words
from ..tui.canvas import Action, Canvas
from ..tui.cells import wrap
from ..tui.dialogs import Choice, Menu, Message, Question
from ..tui.layer import Key, Layer
from ..tui.lists import Item
from .base import Screen, Ui
from .chat_line import ChatLine
from .frame import draw_banner, draw_header, draw_keys, key_rows
from .help import HelpScreen
from .lobby import LobbyScreen
from .menu import ActionMenu, open_menu
from .start import StartScreen
from .table import TableScreen
from .waiting import WaitingScreen

_SMALLEST = (24, 6)
_ALERT_SECONDS = 4  # Much later, its reason may no longer hold.


class _Notice(NamedTuple):
    text: str
    style: str
    until: float


class Controller(Ui):
    def __init__(
        self, profile: Profile, words: Words, ring: Callable[[], None], exit: Callable[[bool], None]
    ) -> None:
        super().__init__(profile, words)
        self.begun = False  # Until then there is no session.
        self._ring = ring
        self._exit = exit
        self.start_screen = StartScreen(self)
        self._lobby, self._waiting = LobbyScreen(self), WaitingScreen(self)
        self._table = TableScreen(self)
        self._wall: Screen | None = None
        self._overlays: list[Layer] = []
        self._quit_question: Layer | None = None
        self._chat = ChatLine(self)
        self._notice: _Notice | None = None
        self._size = 0, 0

    def begin(self, session: Session) -> None:
        self.begun, self.session = True, session
        super().begin(session)
        session.reading_goal = session.newcomer and session.options.solo
        if session.options.wall:
            from .wall import WallScreen

            self._wall = WallScreen(self)
        if session.options.tournament:
            self.show("tournament")

    def _main_screen(self) -> Screen:
        if not self.begun:
            return self.start_screen
        model = self.session.model
        if self._wall:
            return self._wall
        if model.table:
            return self._table if model.round else self._waiting
        return self._lobby if model.lobby and not self.session.arriving else self.start_screen

    def _stack(self) -> list[Layer]:
        """The screen in sight, and the dialogs over it."""
        layers = [self._main_screen(), *self._overlays]
        return layers[max(n for n, layer in enumerate(layers) if layer.covers) :]

    def _focus(self) -> Layer:
        return self._chat if self._chat.is_open else self._stack()[-1]

    def _now(self) -> float:
        return self.session.clock() if self.begun else 0

    # How this mode asks and tells

    def open(self, layer: Layer) -> None:
        # A question that comes by itself must not take a typed letter for its answer.
        typing = isinstance(layer, Choice) and self._overlays and self._overlays[-1].field
        self._overlays.insert(len(self._overlays) - bool(typing), layer)

    def close(self, layer: Layer) -> None:
        if layer in self._overlays:
            self._overlays.remove(layer)

    def tell(self, text: str, style: str = "") -> None:
        """At the foot of the screen, until the next key at the latest."""
        seconds = _ALERT_SECONDS if style in ("", "alert") else math.inf
        self._notice = _Notice(text, style, self._now() + seconds)

    def note(self, heading: str, lines: Sequence[str]) -> None:
        self.open(Message(self, heading, lines))

    def answer_keys(self, answers: Answers) -> list[Key]:
        """Yes and no have their letters, and any other answer its number."""
        letters = {"yes": self.words.typed("yes")[0], "no": self.words.typed("no")[0]}
        keys = [
            Key(letters.get(name, str(number)), then, name)
            for number, (name, then) in enumerate(answers.items(), 1)
        ]
        return [*keys, Key("y", answers["yes"])] if "yes" in answers else keys

    def choose(self, question: str, answers: Answers) -> None:
        self.open(Choice(self, question, self.answer_keys(answers)))

    def ask_for(self, action: str, options: Mapping[str, str], then: Chosen) -> None:
        def answered(text: str | None) -> None:
            try:
                if text and text.strip():
                    then(text)
            except Failure as failure:
                ask(str(failure), text or "")

        def ask(problem: str, suggestion: str) -> None:
            self.open(Question(self, self.words(f"ask.{action}"), answered, problem, suggestion))

        takes = ACTIONS[action].takes
        focus, suggested = self._focus(), takes.suggested(self) if takes else ""
        subject = focus.subject() if isinstance(focus, Screen) else None
        if action == "talk":
            self._chat.is_open = True
        elif ACTIONS[action].key and subject and subject in options:
            then(subject)
        elif options:
            items = [
                Item([label], partial(then, value), identity=value)
                for value, label in options.items()
            ]
            self.open(Menu(self, self.words(f"key.{action}"), lambda: items, at=suggested))
        else:
            ask("", suggested)

    def show(self, view: str, argument: str = "") -> None:
        if view == "help":
            self.open(HelpScreen(self, self._keys_of(self._main_screen())))
        else:
            from .views import VIEWS

            self.open(VIEWS[view](self))

    def present(self, results: replies.Results, saved: str) -> None:
        from .results import ResultsScreen

        if not self.session.options.wall:  # The wall has the podium as its own picture.
            self._overlays = [o for o in self._overlays if not isinstance(o, ResultsScreen)]
            self._notice = None
            self.open(ResultsScreen(self, results, saved))

    def exit(self, give_up_seat: bool) -> None:
        self._exit(give_up_seat)

    # Inputs

    def receive(self, message: replies.Reply | Offline) -> None:
        session, model = self.session, self.session.model
        before, could_enter = model.table.id if model.table else None, model.may_enter
        was_offline = not model.online and bool(model.table or model.lobby)
        main = self._main_screen()
        happened = {type(entry.what) for entry in self.take(message)}
        if session.turn_came or (was_offline and model.online) or events.RoundEnded in happened:
            self._notice = None
        if (model.hand and events.RoundBegan in happened) or (
            model.table and model.table.id != before
        ):
            self._make_way()
        elif main is not self._main_screen():
            self._overlays = [
                layer for layer in self._overlays if not isinstance(layer, ActionMenu)
            ]
        lasting = self._chat, self._lobby, self._waiting, self._table, self._wall
        for screen in (*lasting, *self._overlays):
            if isinstance(screen, Screen):
                screen.received(message)
        if model.may_enter and not could_enter and model.table and not self._overlays:
            self.tell(self.words("tournament.invitation"), "loud")
        if session.turn_came and self.profile.preferences.bell:
            self._ring()

    def _make_way(self) -> None:
        """A layer that stays keeps what was opened from it."""
        for layer in list(self._overlays):
            if layer.stays or layer.field:
                break
            if isinstance(layer, Screen):
                layer.make_way()
            self.close(layer)

    def _act(self, action: Action) -> None:
        try:
            action()
        except Failure as failure:
            self.tell(str(failure), "alert")

    def press(self, key: str) -> None:
        self._notice, focus = None, self._focus()
        took_over = self.begun and self.session.key_pressed()
        if key == "c-c":
            self._interrupt()
        elif not (took_over and focus is self._table and key.lower() not in ("q", "t", "?")):
            # "Any key" ends a stand-in, and must not also play a card.
            self._act(partial(self._press, key, focus))

    def _press(self, key: str, focus: Layer) -> None:
        """The layer's own keys come first, then those of the actions."""
        if focus.press(key) or focus is self._chat:
            return
        letter = "?" if key == "f1" else key.lower()
        screen = focus if isinstance(focus, Screen) else None
        names = [*(screen.actions if screen else ()), *(["call", "quit"] if self.begun else ())]
        meant = [ACTIONS[name] for name in names if ACTIONS[name].key == letter]
        if meant:  # If none is possible, the last one says why.
            action = next((a for a in meant if not a.refusal(self.session)), meant[-1])
            perform(self, action.name)
        elif key in REACTION_KEYS and "react" in names:
            perform(self, "react", REACTION_KEYS[key])
        elif key == "tab" and screen:
            open_menu(screen)
        elif key in ("pageup", "pagedown"):
            page = self.draw(*self._size).asked.page
            self.scroll(page if key == "pagedown" else -page)
        elif key not in ("escape", "up", "down", "left", "right"):
            shown = key if len(key) == 1 else key.replace("c-", "ctrl-").title()
            self.tell(self.words("unknown_key", key=shown))

    def _interrupt(self) -> None:
        """Ctrl-C asks like Q. A second one quits and keeps the seat."""
        self._chat.close()
        if not self.begun or self._focus() is self._quit_question:
            self.exit(False)
        else:
            if self._focus().field:  # The question would lie beneath it.
                self._focus().press("escape")
            perform(self, "quit")
            self._quit_question = self._focus()

    def paste(self, text: str, enter: bool = False) -> None:
        """Only a text field takes pasted text. Anywhere else it must not count as keys."""
        if field := self._focus().field:
            field.insert(" ".join(text.splitlines()))
            if enter:
                self.press("enter")
        else:
            self.tell(self.words("pasted"))

    # Clicks and scrolling go to a fresh drawing, as a hand or a list may just have changed.

    def scroll(self, rows: int) -> None:
        if scroll := self.draw(*self._size).asked.scroll:
            scroll(rows)

    def click(self, x: int, y: int) -> None:
        self._notice = None
        took_over = self.begun and self.session.key_pressed()
        if not took_over and (action := self.draw(*self._size).clicked(x, y)):
            self._act(action)

    # Output

    def frame(self, width: int, height: int) -> Canvas:
        self._size = width, height
        for layer in self._stack():
            layer.tick()
        canvas = self.draw(width, height)
        for shown in canvas.asked.when_shown:
            shown()
        return canvas

    def draw(self, width: int, height: int) -> Canvas:
        words, stack, whole = self.words, self._stack(), Canvas(width, height)
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            whole.paragraph(0, words("too_small"))
            return whole
        canvas, ruled = whole.area(1, 0, width - 2), height >= 12
        session = self.session if self.begun and stack[0] is not self.start_screen else None
        draw_header(canvas, words, stack[0].title(), session)
        # A dialog or the chat line lists its own keys, but does not move what lies beneath.
        steady = isinstance(stack[0], Screen) and stack[0].steady and width >= 80
        rows, *beneath = (
            key_rows(
                words,
                self._keys_of(layer, footer=True),
                canvas.width,
                1 if height < 18 or steady else 2,
            )
            for layer in dict.fromkeys([self._focus(), stack[0]])
        )
        top, foot = 2 if ruled else 1, height - max(map(len, [rows, *beneath]))
        bottom = foot - 1 if ruled and rows else foot
        if ruled:
            canvas.put(0, 1, "─" * canvas.width, "faint")
            canvas.put(0, bottom, "─" * canvas.width, "faint")
        if session:  # The banner's first row lies on the header's line.
            room = height // 2 if stack[0] is self._wall else height // 6
            top = max(top, 1 + draw_banner(canvas.area(0, 1, height=room), self))
        body = canvas.area(0, top, height=bottom - top)
        for layer in stack:
            body.on_click(0, 0, body.width, body.height, None)
            body.on_scroll(None)
            whole.asked.when_shown.clear()  # A dialog may hide it.
            layer.draw(body)
            cut_off = session and not (session.model.online or session.model.finale)
            if cut_off and layer is self._main_screen():
                body.fade()
        draw_keys(canvas.area(0, foot), rows)
        if self._chat.is_open:
            foot -= 1
            self._chat.draw(canvas.area(0, foot, height=1))
        self._draw_notice(canvas.area(0, 0, height=foot))
        return whole

    def _keys_of(self, layer: Layer, footer: bool = False) -> list[Key]:
        """Its own, then those of its actions, then Tab if there is a menu."""
        keys = layer.keys()
        if not isinstance(layer, Screen):
            return keys
        own, actions = {key.name for key in keys if key.label}, layer.offered(footer)
        keys += [self.key_for(action) for action in actions if action.key not in own]
        in_menu = any(
            key.label and not key.cap and len(key.name) < 2 and key.listed for key in keys
        )
        if (layer.actions or in_menu) and "tab" not in own:
            keys.append(Key("tab", partial(open_menu, layer), "menu"))
        return keys

    def _draw_notice(self, canvas: Canvas) -> None:
        if self._notice and (left := self._notice.until - self._now()) > 0:
            canvas.redraw_in(left)
            lines = wrap(self._notice.text, canvas.width - 2)
            for y, part in enumerate(lines, canvas.height - len(lines)):
                canvas.put(0, y, f" {part} ", f"{self._notice.style} banner")
