"""Which screen shows and which gets the keys. No terminal is needed to drive this."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from maumau_protocol import Offline, events, replies

from ..actions.action import ActionName
from ..actions.mode import Answers, Wanted
from ..actions.table import action_for_key, perform
from ..failure import Failure
from ..state.model import moves_my_hand
from ..state.session import Session
from ..storage.profile import Profile
from ..text import party, tournaments
from ..text.log import describe
from ..text.words import Words
from ..tui.canvas import Action, Canvas
from ..tui.cells import wrap
from ..tui.dialogs import Choice, Menu, Message, Question
from ..tui.layer import Key, Layer
from ..tui.lists import Item
from .base import Screen, Ui
from .chat_line import ChatLine
from .frame import draw_banner, draw_header, draw_keys, key_rows
from .lobby import LobbyScreen
from .log import ScreenWithLog
from .menu import ActionMenu, open_menu
from .start import StartScreen
from .table import TableScreen
from .tips import draw_introduction
from .views import ScreenViews
from .waiting import WaitingScreen

_SMALLEST = (24, 6)
_TYPING_SECONDS = 0.6  # Keys that follow each other more quickly than this may spell a word.
_EVERYWHERE: tuple[ActionName, ...] = ("call", "quit")
_SILENT_KEYS = ("escape", "up", "down", "left", "right")  # Where these do nothing, nothing is said.
_ALERT_SECONDS = 4  # Much later, its reason may no longer hold.


class _Notice(NamedTuple):
    text: str
    style: str
    until: float


class Controller(Ui):
    def __init__(
        self,
        profile: Profile,
        words: Words,
        ring: Callable[[], None],
        exit: Callable[[bool], None],
        key_clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(profile, words)
        self.views = ScreenViews(self)
        self._key_clock = key_clock
        self._typing_until = -math.inf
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
        self._introduction = ""
        self._known_standby = ""
        self._size = 0, 0

    def begin(self, session: Session) -> None:
        self.begun, self.session = True, session
        super().begin(session)
        if session.options.wall:
            from .wall import WallScreen

            self._wall = WallScreen(self)
        if session.options.tournament:
            self.views.tournament()

    def main_screen(self) -> Screen:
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
        layers = [self.main_screen(), *self._overlays]
        return layers[max(n for n, layer in enumerate(layers) if layer.covers) :]

    def _focus(self) -> Layer:
        return self._chat if self._chat.is_open else self._stack()[-1]

    def _now(self) -> float:
        return self.session.clock() if self.begun else 0

    # How this mode asks and tells

    def open(self, layer: Layer) -> None:
        # A question that comes by itself must not take a typed letter for its answer.
        typing = isinstance(layer, Choice) and self._overlays and self._overlays[-1].field
        if typing:
            self._overlays.insert(-1, layer)
        else:
            self._overlays.append(layer)

    def close(self, layer: Layer) -> None:
        if layer in self._overlays:
            self._overlays.remove(layer)

    def tell(self, text: str, style: str = "") -> None:
        """Show a remark at the foot of the screen, until the next key at the latest."""
        seconds = _ALERT_SECONDS if style in ("", "alert") else math.inf
        self._notice = _Notice(text, style, self._now() + seconds)

    def note(self, heading: str, lines: Sequence[str]) -> None:
        self.open(Message(self, heading, lines))

    def answer_keys(self, answers: Answers) -> list[Key]:
        """Yes and no have their letters, and any other answer its number."""
        keys = [
            Key(self.words.typed(name)[0], answers[name], name)
            for name in ("yes", "no")
            if name in answers
        ]
        others = [name for name in answers if name not in ("yes", "no")]
        keys += [Key(str(number), answers[name], name) for number, name in enumerate(others, 1)]
        return [*keys, Key("y", answers["yes"])] if "yes" in answers else keys

    def choose(self, question: str, answers: Answers) -> None:
        self.open(Choice(self, question, self.answer_keys(answers)))

    def ask_for(self, wanted: Wanted) -> None:
        def answered(text: str | None) -> None:
            try:
                if text and text.strip():
                    wanted.then(text)
            except Failure as failure:
                ask(str(failure), text or "")

        def ask(problem: str, suggestion: str) -> None:
            question = self.words(f"ask.{wanted.action}")
            self.open(Question(self, question, answered, problem, suggestion))

        focus = self._focus()
        subject = focus.subject() if isinstance(focus, Screen) else None
        if wanted.takes_subject and subject and subject in wanted.options:
            wanted.then(subject)
        elif wanted.options:
            items = [
                Item([label], partial(wanted.then, value), identity=value)
                for value, label in wanted.options.items()
            ]
            heading = self.words(f"key.{wanted.action}")
            self.open(Menu(self, heading, lambda: items, at=wanted.suggested))
        else:
            ask("", wanted.suggested)

    def introduce(self, text: str) -> None:
        self._introduction = text

    def open_chat(self) -> None:
        self._chat.is_open = True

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
        model = self.session.model
        before, could_enter = model.table.id if model.table else None, model.may_enter
        was_offline = not model.online and bool(model.table or model.lobby)
        main, moved_to, state_before = self.main_screen(), model.moves_to, model.tournament_state
        party_was_moving = not model.online and model.offline_code == "moved"
        news = self.take(message)
        happened = {type(entry.what) for entry in news.entries}
        if news.turn_came or (was_offline and model.online) or events.RoundEnded in happened:
            self._notice = None
        if (model.hand and events.RoundBegan in happened) or (
            model.table and model.table.id != before
        ):
            self._make_way()
        elif main is not self.main_screen():
            self._overlays = [
                layer for layer in self._overlays if not isinstance(layer, ActionMenu)
            ]
        lasting = self._chat, self._lobby, self._waiting, self._table, self._wall
        for screen in (*lasting, *self._overlays):
            if isinstance(screen, Screen):
                screen.received(message)
        for entry in news.entries:  # The log may be too small to show why the hand has changed.
            if moves_my_hand(model, entry) and (line := describe(self.words, entry, model.name)):
                self.tell(line.text, "alert")
        if model.may_enter and not could_enter and model.table and not self._overlays:
            self.tell(self.words("tournament.invitation"), "loud")
        if model.standby and model.standby != self._known_standby:
            self._known_standby = model.standby
            self.tell(party.standby(self.words, model.standby))
        if party_was_moving and model.online:
            self.tell(self.words("party_moved"))
        if model.moves_to and model.moves_to != moved_to and model.round:
            self.tell(self.words("waiting.moves_to.later", table=model.moves_to), "loud")
        if model.tournament_state == "over" and state_before == "running" and not model.may_go_back:
            self.tell(
                tournaments.tournament_state(self.words, model.tournament, model.name), "loud"
            )
        if news.turn_came and self.profile.preferences.bell:
            self._ring()

    def _make_way(self) -> None:
        """Close the overlays, up to the first that stays open or has a text field."""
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
        if self._is_part_of_a_word(key):
            return
        self._notice, focus = None, self._focus()
        if self.main_screen() is not self._waiting or key in ("enter", "escape"):
            self._introduction = ""  # Between rounds it hides nothing, so other keys leave it.
        took_over = self.begun and self.session.key_pressed()
        if key == "c-c":
            self._interrupt()
        elif not (took_over and focus is self._table and key.lower() not in ("q", "t", "?")):
            # "Any key" ends a stand-in, and must not also play a card.
            try:
                self._press(key, focus)
            except Failure as failure:
                self.tell(str(failure), "alert")
                self._note_stray_key(key)

    def _note_stray_key(self, key: str) -> None:
        if len(key) == 1 and key.isalnum() and key.lower() != "m":
            self._typing_until = self._key_clock() + _TYPING_SECONDS

    def _is_part_of_a_word(self, key: str) -> bool:
        """After a stray letter, the player is probably typing a word or a card's name.

        The rest of it, and its Enter, must not act as keys. Only the call always counts.
        """
        is_text = len(key) == 1 or key == "enter"
        if not is_text or self._key_clock() >= self._typing_until or self._focus().field:
            return False
        if key.lower() == "m" and self.begun and self.session.model.hand:
            return False
        self._typing_until = -math.inf if key == "enter" else self._key_clock() + _TYPING_SECONDS
        self.tell(self.words("no_typing"))
        return True

    def _press(self, key: str, focus: Layer) -> None:
        """The layer's own keys come first, then those of the actions, then the window's."""
        if focus.press(key) or focus is self._chat:
            return
        screen, letter = focus if isinstance(focus, Screen) else None, key.lower()
        if isinstance(focus, Choice) and len(key) == 1 and letter != "m":
            # It is no answer. So the key that brought up the question was a slip too.
            if not focus.stays:
                focus.close()
            self._note_stray_key(key)
            return
        names = [*(screen.actions if screen else ()), *_EVERYWHERE]
        action = action_for_key(self.session, letter, names) if self.begun else None
        if action and not (key in _SILENT_KEYS and action.refusal(self.session)):
            action.perform(self, action.all_keys[letter], by_key=True)
        elif key == "tab" and screen:
            open_menu(screen)
        elif key in ("pageup", "pagedown"):
            page = self.draw(*self._size).asked.page
            self.scroll(page if key == "pagedown" else -page)
        elif key == "escape" and screen:
            screen.catch_up()
        elif key not in _SILENT_KEYS:
            shown = key if len(key) == 1 else key.replace("c-", "ctrl-").title()
            self.tell(self.words.form("unknown_key", "" if screen else "dialog", key=shown))
            self._note_stray_key(key)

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
        self._notice, self._introduction = None, ""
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
                self.keys_of(layer, footer=True),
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
        if self._introduction and stack[0] is self._waiting:
            body = body.area(0, draw_introduction(body, self._introduction))
        for layer in stack:
            body.on_click(0, 0, body.width, body.height, None)
            body.on_scroll(None)
            whole.asked.when_shown.clear()  # A dialog may hide it.
            layer.draw(body)
            cut_off = session and not (session.model.online or session.model.finale)
            if cut_off and layer is self.main_screen():
                body.fade()
            if self._introduction and layer is self._table:  # Here nothing may move.
                draw_introduction(body, self._introduction)
        draw_keys(canvas.area(0, foot), rows)
        if self._chat.is_open:
            foot -= 1
            self._chat.draw(canvas.area(0, foot, height=1))
        self._draw_notice(canvas.area(0, 0, height=foot))
        return whole

    def keys_of(self, layer: Layer, footer: bool = False) -> list[Key]:
        """Return the layer's own keys, then those of its actions, then Tab if there is a menu."""
        keys = layer.keys()
        if not isinstance(layer, Screen):
            return keys
        own, actions = {key.name for key in keys if key.label}, layer.offered(footer)
        keys += [self.key_for(action) for action in actions if action.first_key not in own]
        if isinstance(layer, ScreenWithLog):
            keys.append(Key("pageup", lambda: None, "log", "PgUp", listed=False))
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
