"""Which screen shows and which gets the keys. No terminal is needed to drive this."""

import math
from collections.abc import Callable
from functools import partial
from itertools import dropwhile
from typing import NamedTuple

from maumau_protocol import Offline, events, replies, requests

from ..profile import Profile
from ..session import Session
from ..text import turn
from ..text.words import Words
from ..tui.canvas import Canvas
from ..tui.cells import wrap
from ..tui.dialogs import Confirm
from .base import Key, Screen
from .chat_line import ChatLine
from .computers import Decision, hand_over_keys
from .frame import draw_banner, draw_header, draw_keys, key_rows
from .lobby import LobbyScreen
from .menu import ActionMenu
from .start import StartScreen
from .table import TableScreen
from .tournament import TournamentScreen
from .waiting import WaitingScreen
from .wall import WallScreen

_SMALLEST = (24, 6)
_REFUSAL_SECONDS = 4  # Much later, its reason may no longer hold.


class _Notice(NamedTuple):
    text: str
    style: str
    until: float


class Controller:
    def __init__(
        self, profile: Profile, words: Words, ring: Callable[[], None], exit: Callable[[bool], None]
    ) -> None:
        """`exit` is told whether to give up the seat."""
        self.profile = profile
        self.words = words
        self._ring = ring
        self._exit = exit
        self._session: Session | None = None
        self.start_screen = StartScreen(self)
        self._lobby, self._waiting = LobbyScreen(self), WaitingScreen(self)
        self._table, self._wall = TableScreen(self), WallScreen(self)
        self._overlays: list[Screen] = []
        self._quit_question: Confirm | None = None
        self._chat = ChatLine(self)
        self._notice: _Notice | None = None
        self._size = 0, 0
        self.next_redraw = math.inf  # Seconds after the last drawing.

    @property
    def session(self) -> Session:
        assert self._session is not None, "only the start screen shows before there is a session"
        return self._session

    def begin(self, session: Session) -> None:
        self._session = session
        if session.options.tournament:
            self.open(TournamentScreen(self))
        if trouble := self.profile.trouble:
            self.notify(self.words("cannot_save", folder=self.profile.folder, reason=trouble))

    def _main_screen(self) -> Screen:
        if self._session is None:
            return self.start_screen
        model = self._session.model
        if self._session.options.wall:
            return self._wall
        if model.table:
            return self._table if model.round else self._waiting
        return self._lobby if model.lobby and not self._session.arriving else self.start_screen

    def _stack(self) -> list[Screen]:
        """The screen in sight, and the dialogs over it."""
        screens = [self._main_screen(), *self._overlays]
        return screens[max(n for n, screen in enumerate(screens) if screen.covers) :]

    def _focus(self) -> Screen:
        return self._chat if self._chat.is_open else self._stack()[-1]

    def _now(self) -> float:
        return self._session.clock() if self._session else 0

    def _follow_table(self) -> None:
        self.words.follow(self.session.model.rules, self.profile.preferences.faces)

    # For the screens: see `Ui`

    def open(self, screen: Screen) -> None:
        # A question that comes by itself must not take a typed letter for its answer.
        typing = isinstance(screen, Decision) and self._overlays and self._overlays[-1].field
        self._overlays.insert(len(self._overlays) - bool(typing), screen)

    def close(self, screen: Screen) -> None:
        if screen in self._overlays:
            self._overlays.remove(screen)

    def notify(self, text: str, style: str = "alert", seconds: float = math.inf) -> None:
        self._notice = _Notice(text, style, self._now() + seconds)

    def redraw_in(self, seconds: float) -> None:
        self.next_redraw = min(self.next_redraw, seconds)

    def send(self, request: requests.Request) -> bool:
        sent = self.session.link.send(request)
        if not sent:
            self.notify(self.words("not_sent"))
        return sent

    def start_chat(self) -> None:
        self._chat.is_open = True
        self.session.model.unread.clear()

    def quit(self) -> None:
        question = self._session.reason_to_ask(quitting=True) if self._session else None
        if question is None:
            self._exit(True)
            return
        label = "" if self.session.runs_server else "keep_seat"
        keep = Key("k", partial(self._exit, False), label)
        leave = partial(self._exit, True)
        others = [keep, *hand_over_keys(self, leave)]
        self._quit_question = Confirm(self, self.words(question), leave, others)
        self.open(self._quit_question)

    # Inputs

    def receive(self, message: replies.Reply | Offline) -> None:
        session, model = self.session, self.session.model
        before, could_enter = model.table.id if model.table else None, model.may_enter
        was_offline = not model.online and bool(model.table or model.lobby)
        entries = session.take(message)
        self._chat.follow(message, entries)
        if isinstance(message, Offline):
            for screen in list(self._overlays):
                screen.went_offline()
            return
        self._follow_table()

        happened = {type(entry.what) for entry in entries}
        dealt = model.hand and events.RoundBegan in happened
        if dealt or (model.table and model.table.id != before):
            self._close_for_the_deal()
        for screen in (self._lobby, self._waiting, self._table, self._wall, *self._overlays):
            screen.received(message)
        if isinstance(message, replies.Refused) and session.worth_showing(message):
            text = turn.refusal(self.words, model, message, session.last_card)
            self.notify(text, seconds=_REFUSAL_SECONDS)
        if model.may_enter and not could_enter and model.table and not self._overlays:
            self.notify(self.words("tournament.invitation"), "loud")
        came_back = was_offline and model.online
        if session.turn_came or came_back or events.RoundEnded in happened:
            self._notice = None
        if session.turn_came and self.profile.preferences.bell:
            self._ring()

    def _close_for_the_deal(self) -> None:
        """A screen that stays keeps what was opened from it."""
        self._overlays = list(dropwhile(lambda s: not (s.stays or s.field), self._overlays))

    def press(self, key: str) -> None:
        self._notice, focus = None, self._focus()
        took_over = self._session is not None and self._session.take_over()
        if key == "c-c":
            self._interrupt()
        elif took_over and focus is self._table and key.lower() not in ("q", "t", "?"):
            pass  # "Any key" must not play a card.
        elif not focus.press(key) and focus is not self._chat:
            self._press_anywhere(key, focus)

    def _press_anywhere(self, key: str, focus: Screen) -> None:
        """The keys that work on every screen that has no other use for them."""
        if key == "tab":
            self.open(ActionMenu(self, focus, lambda: focus in self._stack()))
        elif key in ("m", "M") and self._session and self._session.model.hand:
            self._session.call()
        elif key not in ("escape", "up", "down", "left", "right"):
            shown = key if len(key) == 1 else key.replace("c-", "ctrl-").title()
            self.notify(self.words("unknown_key", key=shown), "", _REFUSAL_SECONDS)

    def _interrupt(self) -> None:
        """Ctrl-C asks like Q. A second one quits and keeps the seat."""
        self._chat.close()
        if self._focus() is self._quit_question:
            self._exit(False)
        else:
            self.quit()

    def paste(self, text: str, enter: bool = False) -> None:
        """Only a text field takes pasted text. Anywhere else it must not count as keys."""
        if field := self._focus().field:
            field.insert(" ".join(text.splitlines()))
            if enter:
                self.press("enter")
        else:
            self.notify(self.words("pasted"), "", _REFUSAL_SECONDS)

    def scroll(self, lines: int) -> None:
        self._stack()[-1].scroll(lines)

    def click(self, x: int, y: int) -> None:
        self._notice = None
        took_over = self._session is not None and self._session.take_over()
        # Drawn afresh, or a target could belong to a hand or a list that has just changed.
        if not took_over and (action := self.draw(*self._size).clicked(x, y)):
            action()

    # Output

    def draw(self, width: int, height: int) -> Canvas:
        words, stack, whole = self.words, self._stack(), Canvas(width, height)
        self._size, self.next_redraw = (width, height), math.inf
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            whole.paragraph(0, words("too_small"))
            return whole
        canvas, ruled = whole.area(1, 0, width - 2), height >= 12
        session = self._session if stack[0] is not self.start_screen else None
        if session:
            self._follow_table()
        draw_header(canvas, words, stack[0].title(), session)

        # A dialog or the chat line lists its own keys, but does not move what lies beneath.
        most = 1 if height < 18 or (stack[0].steady and width >= 80) else 2
        rows, *beneath = (
            key_rows(words, self._listed_keys(screen), canvas.width, most)
            for screen in dict.fromkeys([self._focus(), stack[0]])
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
        for screen in stack:
            body.on_click(0, 0, body.width, body.height, None)
            screen.draw(body)
            if session and not session.model.online and screen is self._main_screen():
                body.fade()
        draw_keys(canvas.area(0, foot), rows)
        if self._chat.is_open:
            foot -= 1
            self._chat.draw(canvas.area(0, foot, height=1))
        self._draw_notice(canvas.area(0, 0, height=foot))
        return whole

    def _listed_keys(self, screen: Screen) -> list[Key]:
        keys = screen.keys()
        needs_menu = any(key.in_menu and key.name != "escape" for key in keys)
        if not needs_menu or screen is self._wall or any(key.name == "tab" for key in keys):
            return keys
        return [*keys, Key("tab", partial(self.press, "tab"), "menu")]

    def _draw_notice(self, canvas: Canvas) -> None:
        if self._notice and (left := self._notice.until - self._now()) > 0:
            self.redraw_in(left)
            lines = wrap(self._notice.text, canvas.width - 2)
            for y, part in enumerate(lines, canvas.height - len(lines)):
                canvas.put(0, y, f" {part} ", f"{self._notice.style} banner")
