"""What each organiser command does. `organiser.COMMANDS` lists them, with their answers."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from maumau_protocol.organiser import SYNTAX
from maumau_protocol.replies import Announcement, Bye, Notice, StandbyCode
from maumau_protocol.requests import TOURNAMENT_FORMATS, OpenTournament
from maumau_protocol.text import name_key, tidy
from maumau_protocol.views import Attendee

from ..people import Person
from ..refusal import Refusal
from ..saved_format import ALL_TIME, LinesMerged, PartyBegan, Player, Sanction
from ..tables.registry import MAIN_TABLE
from ..tables.table import Table
from ..tables.table_host import SPLIT_SIZE
from ..tournament.director import MAX_TABLE_SIZE
from .history import SCORES_LISTED
from .order import Answer, Declined, Order, check_word, unknown
from .room import Room

T = TypeVar("T")

MAX_TITLE = 40
MAX_LISTED = 1000
BANNED = Bye("banned", "The organiser has banned you from this server.")
_KICKED = Bye("kicked", "The organiser has sent you away.")


def _with(entries: tuple[T, ...], new: T) -> tuple[T, ...]:
    if new in entries:
        return entries
    if len(entries) >= MAX_LISTED:
        raise Declined("list_full")
    return (*entries, new)


def _listed(order: Order, names: Sequence[str]) -> str:
    """The name as the list spells it."""
    given = order.request.argument
    for name in names:
        if name_key(name) == name_key(given):
            return name
    raise unknown("no_such_name", given, names)


# Everyone


def who(order: Order) -> Answer:
    room, attendees = order.room, []
    for person in sorted(room.people, key=lambda person: name_key(person.name)):
        if person.is_wall:
            continue
        table = room.tables.get(person.table)
        attendees.append(
            Attendee(
                name=person.name,
                table=table.state.name if table else None,
                address=person.address,
                offline=person.connection is None,
                watching=table is not None and person not in table.seating.by_person,
                organiser=room.moderation.is_organiser(person),
                muted=room.moderation.is_muted(person),
                hidden=person.name in room.moderation.state.hidden,
            )
        )
    return Answer(people=tuple(attendees), names=tuple(b.name for b in room.moderation.state.bans))


def announce(order: Order) -> None:
    announcement = Announcement(order.text(), order.by.name if order.by else "")
    order.room.outbox.tell_all(order.room.people, announcement)


def pause_or_resume(order: Order) -> None:
    room, pausing = order.room, order.request.do == "pause"
    if not (pausing or room.clock.paused):
        raise Refusal("not_paused")
    room.set_paused(pausing, order.text())


def split(order: Order) -> Answer:
    room, typed = order.room, tidy(order.request.argument) or str(SPLIT_SIZE)
    if typed not in map(str, range(2, MAX_TABLE_SIZE + 1)):
        raise Declined("needs_argument")
    if len(room.tables.guests()) <= max(int(typed), 3):  # Nobody is to sit alone.
        raise Declined("too_few_to_split")
    main = _prepare_regrouping(order, spare_main=False)
    return Answer(names=tuple(room.regrouping.split(room.tables.guests(), main, int(typed))))


def gather(order: Order) -> None:
    main = _prepare_regrouping(order, spare_main=True)
    order.room.regrouping.gather(order.room.tables.guests(), main)


def _prepare_regrouping(order: Order, spare_main: bool) -> Table:
    """Ask before a match or a tournament is broken up, and stop the tournament. Returns Main."""
    room, tournament = order.room, order.room.director.tournament
    main = room.tables.named(MAIN_TABLE) or room.tables.open_main_table()
    running = tournament if tournament and tournament.state.state == "running" else None
    heats = list(running.heat_tables()) if running else []
    matches = [t for t in room.tables if _has_match_to_lose(t)]
    at_stake = [t.state.name for t in (*heats, *matches) if not (spare_main and t is main)]
    if at_stake and not order.request.confirm:
        raise Declined("contest_running", names=tuple(at_stake))
    if running:
        running.stop_after_rounds()
    return main


def _has_match_to_lose(table: Table) -> bool:
    in_first_round = table.running is not None and table.state.settings.is_match
    return table.state.has_host and table.has_people and (table.in_match or in_first_round)


def tournament(order: Order) -> Answer | None:
    room, details = order.room, {"open": TOURNAMENT_FORMATS, "start": ("now", "wait")}
    word, _, detail = tidy(order.request.argument).lower().partition(" ")
    check_word(word, SYNTAX["tournament"].argument.split("|"))
    if detail:
        check_word(detail, details.get(word, ()))
    match word:
        case "reserve" | "free":
            room.moderation.change(reserved=word == "reserve")
        case "open":
            plan = OpenTournament(room.options.setup.settings.rules, format=detail or None)
            room.director.open(plan).change(official=True)
        case "everyone":
            names = room.director.live().enter_everyone()
            return Answer(names=names, text="Everyone is entered. Anyone may still withdraw.")
        case "start":
            if not detail and (names := room.director.live().mid_round()):
                raise Declined("mid_round", names=names)
            room.director.live().start(wait=detail == "wait", by=order.by)
            if names := room.director.live().not_entered():
                return Answer(names=names, text="Done: tournament start. Not entered: {names}.")
        case "cancel":
            state = room.director.live().state
            if order.by and state.state == "running" and order.by.name in state.entrants:
                raise Declined("own_result")
            room.director.live().cancel()
    return None


# One person


def _sanction(order: Order, person: Person) -> tuple[Sanction, tuple[str, ...]]:
    """Build a ban or a mute for this person.

    Also returns the names of those who have lately shared their address, and whom it spares.
    """
    address = None if person.is_local else person.address
    lately = order.room.people.lately().values()
    sharing = [p for p in lately if address and p.address == address and p is not person]
    spared = tuple(p.token_hash for p in sharing)
    return Sanction(person.name, person.token_hash, address, spared), tuple(p.name for p in sharing)


def mute(order: Order) -> Answer:
    person, moderation = order.person(), order.room.moderation
    moderation.change(muted=_with(moderation.state.muted, _sanction(order, person)[0]))
    order.room.outbox.tell(person, Notice("muted"))
    return Answer(name=person.name)


def kick(order: Order) -> Answer:
    return _send_away(order.room, order.other_person(), _KICKED)


def ban(order: Order) -> Answer:
    person, moderation = order.other_person(), order.room.moderation
    ban, sharing = _sanction(order, person)
    if sharing and not order.request.confirm:
        raise Declined("shared_address", name=person.name, names=sharing)
    moderation.change(bans=_with(moderation.state.bans, ban))
    moderation.void_codes(lambda code: code.by == person.name)
    if moderation.standby:
        moderation.standby.dismiss(person.name)
    return _send_away(order.room, person, BANNED)


def _send_away(room: Room, person: Person, bye: Bye) -> Answer:
    """Disconnect and unseat someone. A stand-in finishes for them, so that no result changes."""
    room.disconnect(person, bye)
    if room.director.holds(person):
        room.director.live().send_away(person)
    if table := room.tables.get(person.table):
        if (seat := table.seating.by_person.get(person)) is None:
            table.leave(person)
        else:
            table.remove(seat)
    return Answer(name=person.name)


def name_organiser(order: Order) -> Answer:
    person, moderation = order.person(), order.room.moderation
    moderation.change(organisers=_with(moderation.state.organisers, person.player))
    return Answer(name=person.name)


def take_off_list(order: Order) -> Answer:
    room, do = order.room, order.request.do
    field = {"unmute": "muted", "unban": "bans", "demote": "organisers"}[do]
    entries: Sequence[Player | Sanction] = getattr(room.moderation.state, field)
    name = _listed(order, [entry.name for entry in entries])
    room.moderation.change(**{field: tuple(entry for entry in entries if entry.name != name)})
    if do == "demote":
        room.moderation.void_codes(lambda code: code.by == name)
    return Answer(name=name)


def unmute(order: Order) -> Answer:
    """Let someone talk again. If only their address was muted, it stays muted for everyone else."""
    room, moderation = order.room, order.room.moderation
    person = room.people.named(order.request.argument)
    if not (person and moderation.is_muted(person)):
        return take_off_list(order)
    muted = (
        replace(m, spared=(*m.spared, person.token_hash)) if m.address == person.address else m
        for m in moderation.state.muted
        if m.token_hash != person.token_hash
    )
    moderation.change(muted=tuple(muted))
    room.outbox.tell(person, Notice("unmuted"))
    return Answer(name=person.name)


def move(order: Order) -> Answer:
    person = order.person()
    return Answer(name=person.name, secret=order.room.moderation.issue_code(person, order.by))


# The leaderboards


def begin_party(order: Order) -> None:
    room = order.room
    room.moderation.change(title=order.text(MAX_TITLE))
    room.outbox.save(PartyBegan(room.moderation.state.title))
    room.tables.moments.latest.clear()


def end(order: Order) -> None:
    if not order.room.saving:
        raise Declined("not_saving")
    if (playing := order.room.still_playing()) and not order.request.confirm:
        raise Declined("still_playing", names=playing)
    order.room.end(lambda shown: order.answer_later(Answer("done" if shown else "results_wait")))


def _leaderboard_name(
    room: Room, given: str, also: Collection[str] = (), bots: bool = False
) -> str:
    if name := room.history.line_named(given, bots):
        return name
    scores = room.history.scores(ALL_TIME, SCORES_LISTED)
    raise unknown("no_such_name", given, [*also, *(s.name for s in scores if bots or not s.bot)])


def hide(order: Order) -> Answer:
    """Hide a name from the leaderboards. Someone who is here need not be on them yet."""
    room, given = order.room, order.request.argument
    person = room.people.named(given)
    here = [other.name for other in room.people]
    name = person.name if person else _leaderboard_name(room, given, here, bots=True)
    room.moderation.change(hidden=_with(room.moderation.state.hidden, name))
    return Answer(name=name)


def unhide(order: Order) -> Answer:
    moderation = order.room.moderation
    name = _listed(order, moderation.state.hidden)
    moderation.change(hidden=tuple(other for other in moderation.state.hidden if other != name))
    return Answer(name=name)


def merge(order: Order) -> Answer:
    room, (first, into, second) = order.room, order.text().partition(" into ")
    if not into or name_key(first) == name_key(second):
        raise Declined("needs_argument")
    line, target = _leaderboard_name(room, first), _leaderboard_name(room, second)
    if order.by and room.history.line_of(order.by.player) in (line, target):
        raise Declined("own_result")
    room.outbox.save(LinesMerged(line, target))
    return Answer(name=target, names=(line,))


# The standby


def invite_standby(order: Order) -> Answer:
    if not order.request.argument:
        return Answer(secret=order.standby().invite(None).command)
    if not (guest := order.person()).connection:
        raise Declined("offline", name=guest.name)
    order.room.outbox.tell(guest, StandbyCode(order.standby().invite(guest.name).code))
    order.room.moderation.offer_standby(guest, offered=False)
    return Answer(name=guest.name, text="{name}'s computer is becoming the standby.")


def hand_over(order: Order) -> None:
    order.standby().hand_over(lambda failure: order.answer_later(Answer(failure or "done")))


def dismiss(order: Order) -> None:
    if not order.standby().dismiss():
        raise Declined("no_standby")
