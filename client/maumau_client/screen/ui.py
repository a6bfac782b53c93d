"""Which screen shows and which gets the keys. No terminal is needed to drive this."""

import math
from collections.abc import Callable

from maumau_protocol import Offline, events, replies, requests
from maumau_protocol.text import MAX_CHAT

from ..phrases import turn
from ..profile import Preferences, Profile
from ..session import Session
from ..words import Words, system_language
from .base import Key, Screen
from .bracket import Bracket
from .canvas import Canvas, wrap
from .chrome import draw_header, draw_keys, key_rows
from .dialogs import Confirm
from .editor import Editor
from .entrance import Doorstep, Question
from .lobby import LobbyScreen
from .table import TableScreen
from .waiting import WaitingScreen
from .wall import WallScreen

_SMALLEST = (24, 6)
_REFUSAL_SECONDS = 4  # Much later, its reason may no longer hold.


class Ui:
    def __init__(
        self, profile: Profile, words: Words, ring: Callable[[], None], exit: Callable[[bool], None]
    ) -> None:
        """`exit` is told whether to give up the seat."""
        self.profile = profile
        self.words = words
        self._ring = ring
        self._exit = exit
        self._session: Session | None = None
        self.doorstep = Doorstep(self)
        self._lobby, self._waiting = LobbyScreen(self), WaitingScreen(self)
        self._table, self._wall = TableScreen(self), WallScreen(self)
        self._overlays: list[Screen] = []
        self._notice: tuple[str, str, float] | None = None  # Text, style, and when it ends.
        # The chat line belongs to no screen, so nothing that happens can close it.
        self._chat = Editor(MAX_CHAT)
        self._chatting = False
        self._said = ""  # Sent, but not yet seen to arrive.
        self._size = 0, 0
        self.next_redraw = math.inf  # Seconds after the last drawing.

    @property
    def session(self) -> Session:
        assert self._session is not None, "only the entrance is shown before there is a session"
        return self._session

    def begin(self, session: Session) -> None:
        self._session = session
        if session.options.tournament:
            self.open(Bracket(self))
        if trouble := self.profile.trouble:
            self.notify(self.words("cannot_save", folder=self.profile.folder, reason=trouble))

    def _stack(self) -> list[Screen]:
        """The screen in sight, and the dialogs over it."""
        place: Screen = self.doorstep
        if self._session:
            model = self._session.model
            if self._session.options.wall:
                place = self._wall
            elif model.table:
                place = self._table if model.round else self._waiting
            elif model.lobby:
                place = self._lobby
        screens = [place, *self._overlays]
        return screens[max(n for n, screen in enumerate(screens) if screen.covers) :]

    # For the screens

    def open(self, screen: Screen) -> None:
        self._overlays.append(screen)

    def close(self, screen: Screen) -> None:
        if screen in self._overlays:
            self._overlays.remove(screen)

    def notify(self, text: str, style: str = "alert", until: float = math.inf) -> None:
        self._notice = text, style, until

    def redraw_in(self, seconds: float) -> None:
        self.next_redraw = min(self.next_redraw, seconds)

    def send(self, request: requests.Request) -> bool:
        sent = self.session.link.send(request)
        if not sent:
            self.notify(self.words("not_sent"))
        return sent

    def set_preferences(self, chosen: Preferences) -> None:
        self.profile.remember(
            bell=chosen.bell, four_colours=chosen.four_colours, language=chosen.language
        )
        self.words.switch(chosen.language or system_language())

    def leave_table(self) -> None:
        def leave() -> None:
            self.send(requests.Leave())

        if question := self.session.reason_to_ask(quitting=False):
            self.open(Confirm(self, self.words(question), leave))
        else:
            leave()

    def quit(self) -> None:
        question = self._session.reason_to_ask(quitting=True) if self._session else None
        if question is None:
            self._exit(True)
            return
        keep = [
            Key(
                "k",
                lambda: self._exit(False),
                "" if self.session.options.own_server else "keep_seat",
            )
        ]
        self.open(Confirm(self, self.words(question), lambda: self._exit(True), keep))

    def start_chat(self) -> None:
        self._chatting = True

    def _stop_chat(self) -> None:
        self._chatting = False

    def _send_chat(self) -> None:
        text = self._chat.text.strip()
        if not text or self.send(requests.Say(text)):
            self._said, self._chatting = text, False
            self._chat.set("")

    # Inputs

    def receive(self, message: replies.Reply | Offline) -> None:
        session, model = self.session, self.session.model
        before, could_enter = model.table.id if model.table else None, model.may_enter
        happened = [entry.what for entry in session.take(message)]
        if any(isinstance(what, events.Said) and what.name == model.name for what in happened):
            self._said = ""
        refused = isinstance(message, replies.Refused)
        if self._said and not self._chat.text and (refused or isinstance(message, Offline)):
            self._chat.set(self._said)
            self._said = ""
        if isinstance(message, Offline):
            return

        dealt = model.hand and any(isinstance(what, events.RoundBegan) for what in happened)
        if dealt or (model.table and model.table.id != before):
            # A field being typed in stays, or the rest of the word would be taken for moves.
            self._overlays = [screen for screen in self._overlays if isinstance(screen, Question)]
        for screen in (self._lobby, self._waiting, self._table, *self._overlays):
            screen.received(message)
        if isinstance(message, replies.Refused) and session.worth_showing(message):
            text = turn.refusal(self.words, model, message)
            self.notify(text, until=session.clock() + _REFUSAL_SECONDS)
        if model.may_enter and not could_enter and model.table and not self._overlays:
            self.notify(self.words("tournament.invitation"), "loud")
        if session.turn_came or any(isinstance(what, events.RoundEnded) for what in happened):
            self._notice = None
        if session.turn_came and self.profile.preferences.bell:
            self._ring()

    def press(self, key: str) -> None:
        self._notice, top = None, self._stack()[-1]
        took_over = self._session is not None and self._session.take_over()
        if key == "c-c":
            self._interrupt(top)
        elif self._chatting:
            if action := next((k.action for k in self._chat_keys() if k.name == key), None):
                action()
            else:
                self._chat.press(key)
        elif took_over and top is self._table and key not in ("q", "t", "?"):
            pass  # "Any key" must not play a card.
        elif not top.press(key) and key in ("m", "M") and self._session and self.session.model.hand:
            self.session.call()

    def _interrupt(self, top: Screen) -> None:
        """Ctrl-C asks like Q. A second one quits and keeps the seat."""
        self._chatting = False
        if isinstance(top, Confirm):
            self._exit(False)
        else:
            self.quit()

    def paste(self, text: str) -> None:
        if self._chatting:
            self._chat.insert(text)
        else:
            self._stack()[-1].paste(text)

    def click(self, x: int, y: int) -> None:
        self._notice = None
        took_over = self._session is not None and self._session.take_over()
        # Drawn afresh, or a target could belong to a hand or a list that has just changed.
        if not took_over and (action := self.draw(*self._size).clicked(x, y)):
            action()

    def _chat_keys(self) -> list[Key]:
        keys = [
            Key("enter", self._send_chat, "send"),
            Key("escape", self._stop_chat, "keep_text", "Esc"),
        ]
        return keys + [Key("tab", self.session.call, "call")] * bool(self.session.model.hand)

    # Output

    def draw(self, width: int, height: int) -> Canvas:
        words, stack, whole = self.words, self._stack(), Canvas(width, height)
        self._size, self.next_redraw = (width, height), math.inf
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            whole.paragraph(0, words("too_small"))
            return whole
        canvas, ruled = whole.area(1, 0, width - 2), height >= 12
        model = self._session.model if self._session and stack[0] is not self.doorstep else None
        draw_header(canvas, words, stack[0].title(), model)

        keys = self._chat_keys() if self._chatting else stack[-1].keys()
        rows = key_rows(words, keys, canvas.width)
        room = 2 if height >= 18 else 1
        if len(rows) > room:  # The help lists those that are left out.
            rows = key_rows(words, sorted(keys, key=lambda k: k.name not in "?q"), canvas.width)
        rows = [row for row in rows[:room] if row]
        top, foot = 1 + ruled, height - len(rows)
        bottom = foot - (ruled and bool(rows))
        if ruled:
            canvas.put(0, 1, "─" * canvas.width, "faint")
            canvas.put(0, bottom, "─" * canvas.width, "faint")

        body = canvas.area(0, top, height=bottom - top)
        for screen in stack:
            body.on_click(0, 0, body.width, body.height, None)
            screen.draw(body)
        draw_keys(canvas.area(0, foot), rows)
        if self._chatting:
            line = canvas.area(0, foot - 1, height=1)
            line.put(0, 0, " " * line.width)
            self._chat.draw(line.area(line.put(0, 0, words("chat.prompt"), "strong") + 1, 0))
        self._draw_notice(canvas.area(0, 0, height=foot - self._chatting))
        return whole

    def _draw_notice(self, canvas: Canvas) -> None:
        text, style, until = self._notice or ("", "", 0)
        left = until - self._session.clock() if self._session else until
        if text and left > 0:
            self.redraw_in(left)
            lines = wrap(text, canvas.width - 2)
            for y, part in enumerate(lines, canvas.height - len(lines)):
                canvas.put(0, y, f" {part} ", f"{style} banner")
