"""The organiser's screen: everyone on the server, and what can be done about each and all."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from maumau_protocol import organiser as organiser_words
from maumau_protocol import replies
from maumau_protocol.requests import TOURNAMENT_FORMATS, Organise
from maumau_protocol.text import MAX_CHAT
from maumau_protocol.views import Attendee

from ..text import organiser, party
from ..tui.canvas import Canvas
from ..tui.dialogs import Confirm, Menu, Question
from ..tui.lists import Item, ListView
from .base import Key, Screen, Ui
from .computers import Message
from .tournament import ask_whether_to_wait

_REFRESH_SECONDS = 2
_ANSWER_SECONDS = 8


class OrganiserScreen(Screen):
    stays = True

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()
        self._people: list[Attendee] = []
        self._banned: list[Attendee] = []
        self._last: Organise | None = None  # The player's last request, until it is answered.
        self._refresh()

    def _refresh(self) -> None:
        self._refreshed_at = self.ui.session.clock()
        if self.model.is_organiser:
            self.ui.session.link.send(Organise("who"))

    def title(self) -> list[str]:
        return [self.words("title.organiser"), *filter(None, [self.model.party.title])]

    def received(self, message: replies.Reply) -> None:
        # It never closes by itself: after a break the role is gone for a moment, and the next
        # key would be a move at the table.
        if isinstance(message, replies.Party):
            self._refresh()
        elif isinstance(message, replies.Organised) and message.do == "who":
            self._take_people(message)
        elif isinstance(message, replies.Organised) and (asked := self._last):
            self._last = None
            self._show(asked, message)
            self._refresh()

    def _rows(self) -> list[Attendee]:
        return self._people + self._banned

    def _take_people(self, answer: replies.Organised) -> None:
        """The choice stays on its person while others come and go."""
        before = self._rows()
        chosen = before[self._list.fit(len(before))].name if before else None
        self._people = list(answer.people)
        self._banned = list(map(Attendee, answer.names))
        if chosen in (names := [person.name for person in self._rows()]):
            self._list.go(names.index(chosen))

    def _show(self, asked: Organise, answer: replies.Organised) -> None:
        ui, words = self.ui, self.words
        lines = organiser.outcome(words, answer, ui.session.address_for_friends)
        if answer.code == "shared_address":
            again = partial(self._send, replace(asked, confirm=True))
            ui.open(Confirm(ui, f"{lines[0]} {words('organiser.ban_anyway')}", again))
        elif answer.code == "mid_round":
            later, now = (self._item("tournament", f"start {w}", "start") for w in ("wait", "now"))
            ask_whether_to_wait(ui, lines[0], later.action, now.action)
        elif answer.secret:
            ui.open(Message(ui, answer.name, lines))
        else:
            ui.notify(lines[0], "good" if answer.code == "done" else "alert", _ANSWER_SECONDS)

    # Actions

    def _send(self, request: Organise) -> None:
        if self.ui.send(request):
            self._last = request

    def _item(self, do: str, argument: str = "", key: str = "", careful: bool = False) -> Item:
        key, send = key or do, partial(self._send, Organise(do, argument))
        if not careful:
            return Item(self.words(f"organiser.{key}"), send)
        question = Confirm(self.ui, self.words(f"organiser.really_{key}", name=argument), send)
        return Item(self.words(f"organiser.{key}"), partial(self.ui.open, question))

    def _ask(self, do: str, optional: bool = False) -> None:
        def answered(text: str | None) -> None:
            if text is not None and (optional or text.strip()):
                self._send(Organise(do, text) if do else organiser_words.parse(text))

        question = self.words.form("organiser.ask", do)
        self.ui.open(Question(self.ui, question, answered, limit=MAX_CHAT))

    def _about(self, person: Attendee) -> Iterator[Item]:
        name = person.name
        if person in self._banned:
            yield self._item("unban", name)
        else:
            if name in self.model.party.standby_offers:
                yield self._item("standby", name, "accept_standby", careful=True)
            yield self._item("unmute" if person.muted else "mute", name)
            yield self._item("move", name)
            yield self._item("demote" if person.organiser else "organiser", name)
            if name != self.model.name:
                yield from (self._item(do, name, careful=True) for do in ("kick", "ban"))
        yield self._item("unhide" if person.hidden else "hide", name)

    def _tournament(self) -> Iterator[Item]:
        state = self.model.tournament.state if self.model.tournament else None
        if state == "open":
            yield self._item("tournament", "start", "start")
        if state in ("open", "running"):
            yield self._item("tournament", "cancel", "cancel", careful=True)
        else:
            for format in TOURNAMENT_FORMATS:
                yield self._item("tournament", f"open {format}", f"open_{format}")
        word = "free" if self.model.party.reserved else "reserve"
        yield self._item("tournament", word, word)

    def _standby(self) -> Iterator[Item]:
        if self.model.standby:
            yield self._item("hand-over", key="hand_over", careful=True)
            yield self._item("dismiss")
        for name in self.model.party.standby_offers:
            yield self._item("standby", name, "accept_standby", careful=True)._replace(note=name)
        yield self._item("standby")

    def _menu(self, heading: str, items: Iterator[Item]) -> None:
        self.ui.open(Menu(self.ui, heading, list(items)))

    def _choose(self, person: Attendee) -> None:
        self._menu(person.name, self._about(person))

    def keys(self) -> list[Key]:
        if not self.model.is_organiser:
            return self.back_keys()
        words, rows, keys = self.words, self._rows(), self._list.keys()
        if rows:
            keys.append(Key("enter", partial(self._choose, rows[self._list.fit(len(rows))]), "act"))
        pause = Key("p", partial(self._ask, "pause", optional=True), "pause_all")
        if self.model.party.paused:
            pause = Key("p", partial(self._send, Organise("resume")), "resume_all")
        return [
            *keys,
            Key("a", partial(self._ask, "announce"), "announce"),
            pause,
            Key("n", partial(self._ask, "party"), "new_party"),
            Key(
                "u", lambda: self._menu(words("title.tournament"), self._tournament()), "tournament"
            ),
            Key("s", lambda: self._menu(words("title.standby"), self._standby()), "the_standby"),
            Key(":", partial(self._ask, ""), "type_words", listed=False),
            *self.back_keys(),
        ]

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        words, session, rows = self.words, self.ui.session, self._rows()
        if not self.model.is_organiser:
            canvas.paragraph(0, words("refused.not_organiser"))
            return
        if session.clock() >= self._refreshed_at + _REFRESH_SECONDS:
            self._refresh()
        self.ui.redraw_in(_REFRESH_SECONDS)
        y = 0
        for line in list(self._state())[: canvas.height // 4]:
            canvas.put(0, y, line, "loud")
            y += 1
        columns = {"player": 2, "table": 24, "address": 42, "notes": 59}
        if canvas.width < 70:
            columns = {"player": 2, "notes": canvas.width // 2}
        ends = [*list(columns.values())[1:], canvas.width - 1]
        for name, x in columns.items():
            canvas.put(x, y, words(f"column.{name}"), "faint")
        body = canvas.area(0, y + 1)
        for y, index in self._list.rows(body, len(rows)):
            chosen, cells = index == self._list.index, self._cells(rows[index])
            body.put(0, y, "▶" if chosen else "", "strong")
            for (name, x), end in zip(columns.items(), ends, strict=True):
                body.area(x, y, end - x - 1).put(0, 0, cells[name], "strong" if chosen else "")
            body.on_click(0, y, body.width, 1, partial(self._choose, rows[index]))

    def _state(self) -> Iterator[str]:
        words, model = self.words, self.model
        yield from party.standby_offers(words, model.party)
        if model.standby:
            yield words("standby.held_by", name=model.standby)
        if model.tournament:
            yield party.tournament_state(words, model.tournament)

    def _cells(self, person: Attendee) -> dict[str, str]:
        words, banned = self.words, person in self._banned
        return {
            "player": person.name,
            "table": "" if banned else organiser.whereabouts(words, person),
            "address": person.address or "",
            "notes": words("who.banned") if banned else ", ".join(organiser.marks(words, person)),
        }
