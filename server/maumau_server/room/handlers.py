"""What each request does, and who may make it. A `Refusal` comes before anything has changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import assert_never

from maumau_protocol import requests
from maumau_protocol.codes import RefusalCode
from maumau_protocol.events import Reacted, Said
from maumau_protocol.framing import frame
from maumau_protocol.replies import Hint, MoveCode, Note, Notice, Refused
from maumau_protocol.rules import PRESETS, TEXT_RULES, Rules
from maumau_protocol.text import MAX_CHAT, is_name, name_key, tidy, tidy_chat

from ..bots.normal import hint
from ..game.ruleset import Action
from ..game.views import bot_view, set_note
from ..outbox import Crash
from ..people import Person
from ..refusal import Refusal
from ..tables import table_host
from ..tables.table import Table
from . import history, organiser
from .moderation import CODE_SECONDS
from .regrouping import has_people_to_move
from .room import Room

_HostRequest = (
    requests.AddBot | requests.SetBot | requests.Remove | requests.Configure | requests.Adjust
)
_TableRequest = (
    requests.Move
    | requests.Call
    | requests.Catch
    | requests.AskHint
    | requests.AskNote
    | requests.Leave
    | requests.Start
    | requests.ManageTable
    | _HostRequest
)


def receive(room: Room, person: Person, request: requests.Request, now: float) -> bool:
    """Carry out or refuse a request. Returns whether it was accepted."""
    room.begin_request(person, now)
    table, accepted = room.tables.get(person.table), False
    seat = table and table.seating.by_person.get(person)
    # Clients send pings and pongs by themselves, so they do not show that anyone is at the keys.
    automatic = isinstance(request, requests.Ping | requests.Pong)
    if table and seat and not automatic:
        table.acted(seat)
    with answering(room, person, request.tag):
        _handle(room, person, request)
        accepted = True
    if (table := room.tables.get(person.table)) and table.running and table.running.calls.owed:
        with room.tables.guarding(table):
            table.running.charge_missed_call(table.number_of(person))
    room.settle(review=not (automatic or isinstance(request, requests.Move)))
    return accepted


def refuse(room: Room, person: Person, code: RefusalCode, request: str, now: float) -> None:
    room.begin_request(person, now)
    room.outbox.tell(person, Refused(code, request))


@contextmanager
def answering(room: Room, person: Person, request: str) -> Iterator[None]:
    """Turns a refusal, or a bug, into the answer to a request."""
    try:
        yield
    except Refusal as refusal:
        room.outbox.tell(person, Refused(refusal.code, request))
    except Exception as error:
        room.outbox.report(Crash(f"a request to {request}", error))
        room.outbox.tell(person, Refused("server_error", request))


def _handle_at_table(room: Room, table: Table, person: Person, request: _TableRequest) -> None:
    is_organiser, now = room.moderation.is_organiser(person), room.clock.now
    match request:
        case requests.Play() | requests.Draw() | requests.Pass():
            running, number = table.dealt_in(person)
            running.move(number, request)
        case requests.Call():
            running, number = table.dealt_in(person)
            running.apply(Action(number, "call"))
        case requests.Catch():
            table.catch(person)
        case requests.AskHint():
            room.outbox.tell(person, _hint(room, table, person))
        case requests.AskNote():
            running, number = table.dealt_in(person)
            if request.decision != table.journal.decision:
                raise Refusal("stale")
            note = set_note(running.round, number, request.cards)
            room.outbox.tell(person, Note(request.decision, note))
        case requests.Leave():
            table.leave(person)
        case requests.Start() if has_people_to_move(table) and not (table.running or table.paused):
            table_host.check_host(table, person, is_organiser)
            room.regrouping.release(table)  # Another round would keep them here.
        case requests.Start():
            table_host.start(table, person, is_organiser, now)
        case requests.ManageTable():
            split = room.regrouping.split_table
            table_host.manage(table, person, request, is_organiser, now, split)
        case _:
            table_host.check_host(table, person, is_organiser)
            _handle_for_host(room, table, person, request)


def _handle_for_host(room: Room, table: Table, host: Person, request: _HostRequest) -> None:
    match request:
        case requests.AddBot():
            table_host.check_level(level := request.level or room.options.bot_level)
            room.tables.check_room_for_bot(table)
            room.tables.add_bot(table, level)
        case requests.SetBot():
            table_host.set_bot(table, request.name, request.level)
        case requests.Remove():
            if removed := table_host.remove(table, host, request.name):
                room.outbox.tell(removed, Notice("removed"))
        case requests.Configure():
            _check_own_texts(room, host, request.settings.rules, table.rules)
            table_host.configure(table, host, request.settings)
        case requests.Adjust():
            _check_own_texts(room, host, request.rules or table.rules, table.rules)
            table_host.adjust(table, host, request)
        case _:
            assert_never(request)


def _handle(room: Room, person: Person, request: requests.Request) -> None:
    if isinstance(request, _TableRequest):
        if (table := room.tables.get(person.table)) is None:
            raise Refusal("not_at_table")
        with room.tables.guarding(table):
            _handle_at_table(room, table, person, request)
        return
    tell, moderation, director = room.outbox.tell, room.moderation, room.director
    match request:
        case requests.Pong() | requests.Back():
            pass  # That they came is all that matters.
        case requests.Ping():
            tell(person, requests.Pong())
        case requests.Join():
            join(room, person, request)
        case requests.Say():
            if not 0 < len(text := tidy_chat(request.text)) <= MAX_CHAT:
                raise Refusal("bad_chat")
            _chat(room, person, Said(person.name, text))
        case requests.React():
            if request.reaction not in requests.REACTIONS:
                raise Refusal("no_such_reaction")
            _chat(room, person, Reacted(person.name, request.reaction))
        case requests.Organise():
            _organise(room, person, request)
        case requests.AskMoveCode():
            tell(person, MoveCode(moderation.issue_code(person), CODE_SECONDS))
        case requests.OfferStandby():
            moderation.offer_standby(person)
        case requests.AskScores():
            tell(person, history.leaderboard(room.history, request.party, person.player))
        case requests.AskResults():
            room.ending.send(request.party, [person], finale=False)
        case requests.AskRounds():
            tell(person, history.finished_rounds(room.history, request.before))
        case requests.AskReplay():
            tell(person, history.replay_page(room.history, request))
        case requests.WatchWall():
            if person.table is not None:
                raise Refusal("already_at_table")
            room.wall.enter(person)
        case requests.OpenTournament():
            if moderation.state.reserved and not moderation.is_organiser(person):
                raise Refusal("tournament_reserved")
            _check_own_texts(room, person, request.rules)
            director.open(request).enter(person)
        case requests.EnterTournament():
            director.enter(person)
        case requests.Withdraw():
            director.live().withdraw(person)
        case requests.StartTournament():
            if not moderation.is_organiser(person):
                director.live().check_may_start(person)
            director.live().start(request.wait, by=person)
        case requests.GoBack():
            director.go_back(person)
        case requests.Hello() | requests.Probe() | requests.Prove():
            raise Refusal("already_greeted")
        case _:
            assert_never(request)


def join(
    room: Room, person: Person, request: requests.Join, last: int | None = None, seen: int = 0
) -> None:
    """Seat the person, or let them watch.

    A client that resumes gives the id of its `last` table, and the last event that it has `seen`
    there.
    """
    tables = room.tables
    if request.table is None and len(tables) > 1:
        raise Refusal("which_table")
    table = next(iter(tables)) if request.table is None else tables.named(request.table)
    here = tables.get(person.table)
    if here and (table is not here or request.watch or person in here.seating.by_person):
        raise Refusal("already_at_table")
    table = table or _create_table(room, person, request)
    key = name_key(person.name)
    if any(
        b.token_hash == person.token_hash or name_key(b.name) == key for b in table.state.barred
    ):
        raise Refusal("removed_from_table")
    resumes_at = seen if table.state.id == last else None
    if request.watch:
        table.watch(person, resumes_at)
        return
    table_host.check_not_in_tournament(table)
    if table.state.locked and not table.seating.find(person.name):
        raise Refusal("table_locked")
    with tables.guarding(table):
        table.sit(person, resumes_at)


def _create_table(room: Room, person: Person, request: requests.Join) -> Table:
    if not request.create or request.watch:
        raise Refusal("no_such_table")
    if not is_name(name := tidy(request.table or "")):
        raise Refusal("bad_table_name")
    _check_not_muted(room, person)
    if request.settings:
        table_host.check_settings(request.settings)
    room.tables.make_room()
    return room.tables.open(name, request.settings or room.options.setup.settings)


def _hint(room: Room, table: Table, person: Person) -> Hint:
    seat = table.seating.by_person.get(person)
    if not (room.options.hints or (seat and seat.saved.learning)):
        raise Refusal("no_hints")
    running, number = table.dealt_in(person)
    if running.round.can_jump(number):
        return Hint(table.journal.decision, "play", running.round.top, why="jump_in")
    if number != running.round.turn:
        raise Refusal("not_your_turn")
    return hint(bot_view(running.round), table.journal.decision)


def _organise(room: Room, person: Person, request: requests.Organise) -> None:
    moderation, claims = room.moderation, request.do == "claim"
    if not (moderation.is_key(request.key) if claims else moderation.is_organiser(person)):
        raise Refusal("not_organiser")
    if claims:
        moderation.add_key_holder(person)
    elif asker := person.connection:
        organiser.obey(
            room,
            request,
            person,
            lambda told: room.outbox.send(asker, frame(told)),
            room.clock.real,
        )


def _chat(room: Room, person: Person, line: Said | Reacted) -> None:
    _check_not_muted(room, person)
    if table := room.tables.get(person.table):
        table.log(line)
    else:
        room.outbox.tell_all(room.lobby.people, line)


def _check_not_muted(room: Room, person: Person) -> None:
    if room.moderation.is_muted(person):
        raise Refusal("muted")


def _check_own_texts(room: Room, person: Person, rules: Rules, *present: Rules) -> None:
    """Refuse a muted person's own name for a game or a call, since everyone would read it."""
    if room.moderation.is_muted(person):
        known = [*present, room.options.setup.settings.rules, *PRESETS.values()]
        if any(getattr(rules, t) not in {getattr(k, t) for k in known} for t in TEXT_RULES):
            raise Refusal("muted")
