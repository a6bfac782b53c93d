"""The organiser's screen: everyone on the server, and what can be done about each and all."""

import math
from collections.abc import Iterator
from functools import partial

from maumau_protocol import Offline, replies
from maumau_protocol.requests import TOURNAMENT_FORMATS, Organise
from maumau_protocol.text import MAX_CHAT
from maumau_protocol.views import Attendee

from ..actions.table import perform
from ..text import organiser, party
from ..tui.canvas import Canvas
from ..tui.dialogs import Menu, Question
from ..tui.layer import Key
from ..tui.lists import Column, Cursor, Item
from .base import Screen, Ui

_REFRESH_SECONDS = 2


class OrganiserScreen(Screen):
    # It never closes by itself: after a break the role is gone for a moment, and the next key
    # would be a move at the table.
    stays = True

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._cursor = Cursor()
        self._who = replies.Organised("who", "done", "")
        self._refresh()

    def _refresh(self) -> None:
        self._refresh_at = math.inf
        if self.model.is_organiser:
            self._refresh_at = self.ui.session.clock() + _REFRESH_SECONDS
            self.ui.session.link.send(Organise("who"))

    def tick(self) -> None:
        if self.ui.session.clock() >= self._refresh_at:
            self._refresh()

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Organised) and message.do == "who":
            self._who = message
        elif isinstance(message, replies.Party | replies.Organised):
            self._refresh()

    def title(self) -> list[str]:
        return [self.words("title.organiser"), *filter(None, [self.model.party.title])]

    def _command(self, do: str, argument: str = "", key: str = "") -> Item:
        words, key = self.words, key or do
        send = partial(perform, self.ui, "organise", f"{do} {argument}")
        return Item([words(f"organiser.{key}", name=argument)], send)

    def _ask(self, do: str) -> None:
        def answered(text: str | None) -> None:
            if text is not None and (do == "pause" or text.strip()):
                perform(self.ui, "organise", f"{do} {text}".strip())

        question = self.words.form("organiser.ask", do)
        self.ui.open(Question(self.ui, question, answered, limit=MAX_CHAT))

    def _about(self, person: Attendee) -> Iterator[Item]:
        name = person.name
        if person not in self._who.people:
            yield self._command("unban", name)
        else:
            if name in self.model.party.standby_offers:
                yield self._command("standby", name, "accept_standby")
            yield self._command("unmute" if person.muted else "mute", name)
            yield self._command("move", name)
            yield self._command("demote" if person.organiser else "organiser", name)
            if name != self.model.name:
                yield from (self._command(do, name) for do in ("kick", "ban"))
        yield self._command("unhide" if person.hidden else "hide", name)

    def _tournament(self) -> Iterator[Item]:
        state = self.model.tournament_state
        if state == "open":
            yield self._command("tournament", "start", "start")
        if state in ("open", "running"):
            yield self._command("tournament", "cancel", "cancel")
        else:
            for format in TOURNAMENT_FORMATS:
                yield self._command("tournament", f"open {format}", f"open_{format}")
        word = "free" if self.model.party.reserved else "reserve"
        yield self._command("tournament", word, word)

    def _standby(self) -> Iterator[Item]:
        if self.model.standby:
            yield self._command("hand-over", key="hand_over")
            yield self._command("dismiss")
        for name in self.model.party.standby_offers:
            yield self._command("standby", name, "accept_standby")
        yield self._command("standby")

    def _menu(self, heading: str, commands: Iterator[Item]) -> None:
        items = list(commands)
        self.ui.open(Menu(self.ui, heading, lambda: items))

    def _items(self) -> list[Item]:
        words, items = self.words, []
        for person in (*self._who.people, *map(Attendee, self._who.names)):
            cells = [person.name, "", "", words("who.banned")]
            if person in self._who.people:
                where, marks = organiser.whereabouts(words, person), organiser.marks(words, person)
                cells[1:] = where, person.address or "", ", ".join(marks)
            items.append(Item(cells, partial(self._menu, person.name, self._about(person))))
        return items

    def keys(self) -> list[Key]:
        if not self.model.is_organiser:
            return self.back_keys()
        words, paused = self.words, self.model.party.paused
        organise = partial(perform, self.ui, "organise")
        pause = partial(organise, "resume") if paused else partial(self._ask, "pause")
        for_all = {
            "announce": partial(self._ask, "announce"),
            "resume_all" if paused else "pause_all": pause,
            "tournament": partial(self._menu, words("title.tournament"), self._tournament()),
            "the_standby": partial(self._menu, words("title.standby"), self._standby()),
            "new_party": partial(self._ask, "party"),
            "end_party": partial(organise, "end"),
        }
        return [
            *self._cursor.keys(self._items(), "act"),
            *(Key(str(n), action, label) for n, (label, action) in enumerate(for_all.items(), 1)),
            Key(":", partial(self._ask, ""), "type_command", listed=False),
            *self.back_keys("a"),
        ]

    def draw(self, canvas: Canvas) -> None:
        words, model = self.words, self.model
        if not model.is_organiser:
            canvas.paragraph(0, words("refused.not_organiser"))
            return
        canvas.redraw_in(_REFRESH_SECONDS)
        state = party.standby_offers(words, model.party)
        if model.standby:
            state.append(party.standby(words, model.standby))
        if model.tournament:
            state.append(party.tournament_state(words, model.tournament))
        for y, line in enumerate(state := state[: canvas.height // 4]):
            canvas.put(0, y, line, "loud")
        names = "player", "table", "address", "notes"
        columns = [Column(words(f"column.{n}"), optional=n in ("table", "address")) for n in names]
        self._cursor.draw(canvas.area(0, len(state)), self._items(), columns)
