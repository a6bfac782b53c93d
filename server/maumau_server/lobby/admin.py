"""The organiser's words, wherever they were typed. docs/organising.md explains each."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from maumau_protocol.organiser import WORDS
from maumau_protocol.replies import Bye, Notice, Organised, StandbyCode
from maumau_protocol.requests import TOURNAMENT_FORMATS, Organise
from maumau_protocol.rules.spelling import nearest
from maumau_protocol.text import MAX_CHAT, name_key, tidy, tidy_chat
from maumau_protocol.views import Attendee

from ..clock import Clock
from ..long_jobs import SLICE, LongJobs, Work
from ..outbox import Outbox
from ..person import Person
from ..refusal import Refusal
from ..saved_format import ALL_TIME, PartyBegan, SavedBan, SavedPerson
from ..tables.registry import TableRegistry
from ..tournament.tournaments import Tournaments
from .admin_answers import Declined, Unknown, answer
from .history import SCORES_LISTED, History
from .lobby_updates import LobbyUpdates
from .move_codes import MoveCodes
from .party import BANNED, Party
from .people import People, check_private

T = TypeVar("T")

MAX_TITLE = 40
MAX_LISTED = 1000
_COMPARED_AT_ONCE = 20
_KICKED = Bye("kicked", "The organiser has sent you away.")
_TOURNAMENT_WORDS = ("open", "start", "cancel", "reserve", "free")
_TOURNAMENT_DETAILS = {"open": TOURNAMENT_FORMATS, "start": ("now", "wait")}


class Offer(Protocol):
    @property
    def code(self) -> str: ...

    @property
    def command(self) -> str: ...


class Standby(Protocol):
    """The network's side of keeping a second computer ready."""

    def invite(self, name: str | None) -> Offer: ...

    def dismiss(self, name: str | None = None) -> bool:
        """Any standby, or only that of this guest. False if there is none, and no code."""

    def hand_over(self, done: Callable[[str | None], None]) -> None: ...


def _nearest(given: str, known: Sequence[str]) -> Work[str]:
    yield len(known) // 8  # For listing them.
    best: list[str] = []
    for start in range(0, len(known), _COMPARED_AT_ONCE):
        some = known[start : start + _COMPARED_AT_ONCE]
        best = [nearest(given, [*best, *some])]
        yield 4 * len(some)
    return "".join(best)


def _check_word(given: str, known: Collection[str]) -> None:
    if given not in known:
        raise Unknown("unknown_word", given, tuple(known))


def _listed(name: str, names: Sequence[str]) -> str:
    """The name as the list spells it."""
    key = name_key(name)
    for listed in names:
        if name_key(listed) == key:
            return listed
    raise Unknown("no_such_name", name, names)


def _with(entries: tuple[T, ...], new: T) -> tuple[T, ...]:
    if new in entries:
        return entries
    if len(entries) >= MAX_LISTED:
        raise Declined("list_full")
    return (*entries, new)


def _text(given: str, longest: int = MAX_CHAT) -> str:
    if len(text := tidy_chat(given)) > longest:
        raise Declined("bad_text")
    return text


@dataclass
class Admin:
    clock: Clock
    outbox: Outbox
    people: People
    party: Party
    move_codes: MoveCodes
    tables: TableRegistry
    tournaments: Tournaments
    updates: LobbyUpdates
    history: History
    jobs: LongJobs
    send_away: Callable[[Person, Bye], None]
    standby: Standby | None = None

    def obey(
        self, request: Organise, by: Person | None, reply: Callable[[Organised], None]
    ) -> None:
        """`by` is None for the server's terminal and its `admin` command."""
        job, failed = self._obey(request, by, reply), answer(request, "server_error")
        self.jobs.start(
            by.connection if by else "the terminal", job, "the lobby", lambda: reply(failed)
        )

    def _obey(
        self, request: Organise, by: Person | None, reply: Callable[[Organised], None]
    ) -> Work[None]:
        do = request.do
        yield from self.tournaments.settled()
        try:
            _check_word(do, WORDS)
            # Also if there is one too many: "resume Ann" may mean something else.
            if bool(tidy(request.argument)) != bool(WORDS[do]) and WORDS[do][:1] != "[":
                raise Declined("needs_argument")
            if do == "hand-over":
                self._standby().hand_over(lambda failure: reply(answer(request, failure or "done")))
            else:
                details = yield from self._carry_out(request, by)
                reply(answer(request, "done", **details or {}))
        except Unknown as unknown:
            meant = yield from _nearest(unknown.given, unknown.known)
            reply(answer(request, unknown.code, meant))
        except Declined as declined:
            reply(answer(request, declined.code, **declined.details))
        except Refusal as refusal:
            reply(answer(request, refusal.code))

    def _carry_out(self, request: Organise, by: Person | None) -> Work[dict[str, Any] | None]:
        """Returns the details of the answer. Raises before anything has changed."""
        party, state, argument = self.party, self.party.state, request.argument
        match request.do:
            case "who":
                banned = tuple(ban.name for ban in state.bans)
                return {"people": (yield from self._attendees()), "names": banned}
            case "announce":
                party.announce(_text(argument), by.name if by else "")
            case "pause" | "resume":
                yield from self._pause(request.do == "pause", _text(argument))
            case "party":
                party.change(title=_text(argument, MAX_TITLE))
                self.outbox.save(PartyBegan(party.state.title))
                self.tables.highlights.clear()
                self.updates.scores_changed()
            case "tournament":
                self._tournament(*tidy(argument).lower().split(maxsplit=1))
            case "standby":
                return self._invite(self._find(argument) if argument else None)
            case "dismiss":
                if not self._standby().dismiss():
                    raise Declined("no_standby")
            case "hide" | "unhide":
                return {"name": self._hide(argument, request.do == "hide")}
            case "unmute" | "unban" | "demote":
                return {"name": self._lift(request.do, argument)}
            case _:
                person = self._find(argument)
                if person is by and request.do in ("kick", "ban"):
                    raise Refusal("not_yourself")
                return {"name": person.name} | (self._act_on(person, request, by) or {})
        return None

    def _act_on(
        self, person: Person, request: Organise, by: Person | None
    ) -> dict[str, Any] | None:
        state, saved = self.party.state, SavedPerson(person.name, person.token_hash)
        match request.do:
            case "mute":
                self.party.change(muted=_with(state.muted, saved))
                self.outbox.tell(person, Notice("muted"))
            case "organiser":
                self.party.change(organisers=_with(state.organisers, saved))
            case "move":
                return {"secret": self.move_codes.issue(person, by)}
            case "kick":
                self.send_away(person, _KICKED)
            case "ban":
                self._ban(person, request.confirm)
        return None

    def _find(self, name: str) -> Person:
        """Also someone who has just left, as a pest does."""
        if person := self.people.named(name) or self.people.lately_named(name):
            return person
        raise Unknown("no_such_name", name, [person.name for person in self.people])

    def _attendees(self) -> Work[tuple[Attendee, ...]]:
        attendees = []
        for person in self.people.in_order():
            attendees.append(self._attendee(person))
            yield 2
        return tuple(attendees)

    def _attendee(self, person: Person) -> Attendee:
        table = self.tables.get(person.table)
        return Attendee(
            name=person.name,
            table=table.state.name if table else None,
            address=person.address,
            offline=person.connection is None,
            watching=table is not None and table.state.seating.seat_of(person) is None,
            organiser=self.party.is_organiser(person),
            muted=self.party.is_muted(person),
            hidden=person.name in self.party.state.hidden,
        )

    def _pause(self, paused: bool, reason: str) -> Work[None]:
        changed = paused != self.clock.paused
        if not (paused or changed):
            raise Refusal("not_paused")
        self.party.change(paused=paused, reason=reason)
        self.clock.paused = paused
        yield len(self.people) // 4
        self.party.explain_pause(self.people)
        if changed:
            yield len(self.people) // 4
            for table in list(self.tables):
                if self.tables.is_open(table):
                    table.follow_pause()
                    yield SLICE  # A turn for each, which leaves room for the lobby list.

    def _ban(self, person: Person, confirmed: bool) -> None:
        address = None if person.is_local else person.address
        sharing = [p for p in self.people if address and p.address == address and p is not person]
        if sharing and not confirmed:
            raise Declined("shared_address", name=person.name, names=tuple(p.name for p in sharing))
        ban = SavedBan(
            person.name, person.token_hash, address, tuple(p.token_hash for p in sharing)
        )
        self.party.change(bans=_with(self.party.state.bans, ban))
        self.move_codes.void_those_by(person.name)
        if self.standby:
            self.standby.dismiss(person.name)
        self.send_away(person, BANNED)

    def _lift(self, do: str, given: str) -> str:
        field = {"unmute": "muted", "unban": "bans", "demote": "organisers"}[do]
        entries: Sequence[SavedPerson | SavedBan] = getattr(self.party.state, field)
        name = _listed(given, [entry.name for entry in entries])
        self.party.change(**{field: tuple(entry for entry in entries if entry.name != name)})
        if do == "demote":
            self.move_codes.void_those_by(name)
        if do == "unmute" and (person := self.people.named(name)):
            self.outbox.tell(person, Notice("unmuted"))
        return name

    def _hide(self, given: str, hide: bool) -> str:
        hidden = self.party.state.hidden
        if hide:
            name = self._scorer(given)
            self.party.change(hidden=_with(hidden, name))
        else:
            name = _listed(given, hidden)
            self.party.change(hidden=tuple(other for other in hidden if other != name))
        self.updates.scores_changed()
        return name

    def _scorer(self, given: str) -> str:
        """Someone on the leaderboard, or here and so perhaps about to be."""
        if name := self.history.scorer(given):
            return name
        if person := self.people.named(given):
            return person.name
        scores = self.history.scores(ALL_TIME, SCORES_LISTED)
        raise Unknown(
            "no_such_name", given, [p.name for p in self.people] + [s.name for s in scores]
        )

    def _tournament(self, word: str, detail: str | None = None) -> None:
        _check_word(word, _TOURNAMENT_WORDS)
        if detail:
            _check_word(detail, _TOURNAMENT_DETAILS.get(word, ()))
        match word:
            case "reserve" | "free":
                self.party.change(reserved=word == "reserve")
            case "open":
                self.tournaments.open_official(detail)
            case "start":
                tournament = self.tournaments.live()
                if not detail and (names := tournament.mid_round()):
                    raise Declined("mid_round", names=names)
                tournament.start(wait=detail == "wait")
            case "cancel":
                self.tournaments.live().cancel()

    def _standby(self) -> Standby:
        if self.standby is None:
            raise Declined("no_standby")
        return self.standby

    def _invite(self, guest: Person | None) -> dict[str, Any]:
        if guest is None:
            return {"secret": self._standby().invite(None).command}
        check_private(guest)
        self.outbox.tell(guest, StandbyCode(self._standby().invite(guest.name).code))
        self.party.offer_standby(guest, offered=False)
        return {"name": guest.name}
