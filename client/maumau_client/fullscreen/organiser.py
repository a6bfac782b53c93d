"""The organiser's one menu, and the list of everyone on the server."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from maumau_protocol import Offline, replies
from maumau_protocol.requests import TOURNAMENT_FORMATS, Organise
from maumau_protocol.text import MAX_CHAT
from maumau_protocol.views import Attendee

from ..actions.table import perform
from ..text import organiser, party, tournaments
from ..tui.canvas import Canvas
from ..tui.dialogs import Menu, Question
from ..tui.layer import Key
from ..tui.lists import Column, Cursor, Item
from .base import Screen, Ui
from .menu import open_menu

_REFRESH_SECONDS = 2


def _command(ui: Ui, do: str, argument: str = "", label: str = "") -> Item:
    """Return a menu item that sends a command. Its text is "organiser.LABEL" or "organiser.DO"."""
    send = partial(perform, ui, "organise", f"{do} {argument}")
    return Item([ui.words(f"organiser.{label or do}", name=argument)], send)


def _open_menu(ui: Ui, heading: str, commands: Callable[[], Iterator[Item]]) -> None:
    items = list(commands())
    menu = Menu(ui, heading, lambda: items)
    menu.stays = True
    ui.open(menu)


class OrganiserMenu(Menu):
    stays = True  # If a deal closed it, the next key would be a move at the table.

    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        super().__init__(ui, ui.words("title.organiser"), lambda: list(self._lines()))

    def _item(self, label: str, action: Callable[[], object]) -> Item:
        return Item([self._ui.words(f"organiser.{label}")], action)

    def _lines(self) -> Iterator[Item]:
        ui, model = self._ui, self._ui.session.model
        if model.party.paused:
            yield _command(ui, "resume")
        yield _command(ui, "split")
        yield _command(ui, "gather")
        heading = ui.words("title.tournament")
        yield self._item("tournament", partial(_open_menu, ui, heading, self._tournament))
        if model.table and not model.table.stage:
            yield self._item("table", partial(open_menu, ui.main_screen(), "host"))
        if not model.party.paused:
            yield self._item("pause", partial(self._ask, "pause"))
        yield self._item("announce", partial(self._ask, "announce"))
        yield self._item("people", lambda: ui.open(PeopleScreen(ui)))
        heading = ui.words("title.standby")
        yield self._item("the_standby", partial(_open_menu, ui, heading, self._standby))
        yield self._item("party", partial(self._ask, "party"))
        yield _command(ui, "end")
        yield self._item("type", partial(self._ask, ""))

    def _ask(self, do: str) -> None:
        def answered(text: str | None) -> None:
            if text is not None and (do == "pause" or text.strip()):
                perform(self._ui, "organise", f"{do} {text}".strip())

        question = self._ui.words.form("organiser.ask", do)
        self._ui.open(Question(self._ui, question, answered, limit=MAX_CHAT))

    def _tournament(self) -> Iterator[Item]:
        ui, model = self._ui, self._ui.session.model
        if model.tournament and model.tournament.not_entered:
            yield _command(ui, "tournament", "everyone", "everyone")
        if model.tournament_state == "open":
            yield _command(ui, "tournament", "start", "start")
        if model.tournament_state in ("open", "running"):
            yield _command(ui, "tournament", "cancel", "cancel")
        else:
            yield self._item("plan", partial(perform, ui, "open_tournament"))
            for format in TOURNAMENT_FORMATS:
                yield _command(ui, "tournament", f"open {format}", f"open_{format}")
        word = "free" if model.party.reserved else "reserve"
        yield _command(ui, "tournament", word, word)

    def _standby(self) -> Iterator[Item]:
        ui, model = self._ui, self._ui.session.model
        if model.standby:
            yield _command(ui, "hand-over", label="hand_over")
            yield _command(ui, "dismiss")
        for name in model.party.standby_offers:
            yield _command(ui, "standby", name, "accept_standby")
        yield _command(ui, "standby")


class PeopleScreen(Screen):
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

    def _about(self, person: Attendee) -> Iterator[Item]:
        ui, name = self.ui, person.name
        if person not in self._who.people:
            yield _command(ui, "unban", name)
        else:
            if name in self.model.party.standby_offers:
                yield _command(ui, "standby", name, "accept_standby")
            yield _command(ui, "unmute" if person.muted else "mute", name)
            yield _command(ui, "move", name)
            yield _command(ui, "demote" if person.organiser else "organiser", name)
            if name != self.model.name:
                yield from (_command(ui, do, name) for do in ("kick", "ban"))
        yield _command(ui, "unhide" if person.hidden else "hide", name)

    def _items(self) -> list[Item]:
        words, items = self.words, []
        for person in (*self._who.people, *map(Attendee, self._who.names)):
            cells = [person.name, "", "", words("who.banned")]
            if person in self._who.people:
                where, marks = organiser.whereabouts(words, person), organiser.marks(words, person)
                cells[1:] = where, person.address or "", ", ".join(marks)
            commands = partial(self._about, person)
            items.append(Item(cells, partial(_open_menu, self.ui, person.name, commands)))
        return items

    def keys(self) -> list[Key]:
        people = self._cursor.keys(self._items(), "act") if self.model.is_organiser else []
        return people + self.back_keys("a")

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
            state.append(tournaments.tournament_state(words, model.tournament))
        for y, line in enumerate(state := state[: canvas.height // 4]):
            canvas.put(0, y, line, "loud")
        names = "player", "table", "address", "notes"
        columns = [Column(words(f"column.{n}"), optional=n in ("table", "address")) for n in names]
        self._cursor.draw(canvas.area(0, len(state)), self._items(), columns)
