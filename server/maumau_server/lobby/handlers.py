"""What each request does, and who may make it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from maumau_protocol import requests
from maumau_protocol.events import Reacted, Said
from maumau_protocol.replies import Hint, Notice
from maumau_protocol.text import MAX_CHAT, tidy

from ..game.actions import Action
from ..refusal import Refusal
from ..tables import hosting
from ..tables.play import Play
from ..tables.seat import Person, Seat
from ..tables.table import Table
from . import archive
from .door import REMOVED

if TYPE_CHECKING:
    from .lobby import Lobby


def handle(lobby: Lobby, person: Person, request: requests.Request) -> None:
    """Raises Refusal, before anything has changed."""
    venue = lobby.venue
    match request:
        case requests.Play() | requests.Draw() | requests.Pass():
            play, seat, place = _playing(person)
            play.move(seat, place, request)
        case requests.Pong() | requests.Back():
            pass  # That they came is all that matters.
        case requests.Ping():
            venue.tell(person, requests.Pong())
        case requests.Call():
            play, _, place = _playing(person)
            play.apply(Action(place, "call"))
        case requests.Catch():
            play, seat, _ = _playing(person)
            play.calls.catch(seat)
            _at_table(person).touch()
        case requests.AskHint():
            _hint(lobby, person)

        case requests.Join():
            lobby.floor.join(person, request)
        case requests.Leave():
            _at_table(person).leave(person)
        case requests.Say():
            _say(lobby, person, request.text)
        case requests.React():
            if request.reaction not in requests.REACTIONS:
                raise Refusal("no_such_reaction")
            _chat(lobby, person, Reacted(person.name, request.reaction))

        case requests.Start():
            hosting.start(*_seated(person))
        case requests.AddBot():
            level = request.level or lobby.options.bot_level
            hosting.add_bot(_hosted(person), level, lobby.door.has)
        case requests.SetBot():
            hosting.set_bot(_hosted(person), request.name, request.level)
        case requests.Remove():
            _remove(lobby, person, request.name)
        case requests.Configure():
            hosting.configure(_hosted(person), person.name, request.settings)

        case requests.AskScores():
            venue.tell(person, archive.leaderboard(lobby.archive))
        case requests.AskRounds():
            venue.tell(person, archive.finished_rounds(lobby.archive, request.before))
        case requests.AskReplay():
            venue.tell(person, archive.replay(lobby.archive, request.record, request.start))
        case requests.WatchWall():
            if person.table:
                raise Refusal("already_at_table")
            lobby.board.show_wall(person)

        case requests.OpenTournament():
            lobby.organiser.open(person, request)
        case requests.EnterTournament():
            lobby.organiser.enter(person)
        case requests.Withdraw():
            lobby.organiser.live().withdraw(person)
        case requests.StartTournament():
            lobby.organiser.live().start(person)

        case requests.Hello() | requests.Probe():
            raise Refusal("already_greeted")


def _at_table(person: Person) -> Table:
    if person.table is None:
        raise Refusal("not_at_table")
    return person.table


def _seated(person: Person) -> tuple[Table, Seat]:
    table = _at_table(person)
    if table.stage:
        raise Refusal("tournament_table")
    if person.seat is None:
        raise Refusal("not_seated")
    return table, person.seat


def _hosted(person: Person) -> Table:
    table, seat = _seated(person)
    if seat is not table.host:
        raise Refusal("not_host")
    return table


def _playing(person: Person) -> tuple[Play, Seat, int]:
    play, seat = _at_table(person).play, person.seat
    if play is None:
        raise Refusal("round_over")
    if seat is None or seat.place is None:
        raise Refusal("not_in_round")
    return play, seat, seat.place


def _hint(lobby: Lobby, person: Person) -> None:
    if not lobby.options.hints:
        raise Refusal("no_hints")
    play, _, place = _playing(person)
    if place != play.round.turn:
        raise Refusal("not_your_turn")
    action = play.hint()
    lobby.venue.tell(person, Hint(_at_table(person).decision, action.do, action.card, action.wish))


def _remove(lobby: Lobby, host: Person, name: str) -> None:
    table = _hosted(host)
    seat = hosting.seat_named(table, name)
    if seat.person is host:
        raise Refusal("not_yourself")
    if seat.person and lobby.organiser.holds(seat.person):
        lobby.venue.tell(seat.person, Notice("removed"))  # Their next table is still to come.
    elif seat.person:
        lobby.door.show_out(seat.person, REMOVED)
    table.vacate(seat, "removed")


def _say(lobby: Lobby, person: Person, text: str) -> None:
    text = tidy(text)
    if not 0 < len(text) <= MAX_CHAT:
        raise Refusal("bad_chat")
    _chat(lobby, person, Said(person.name, text))


def _chat(lobby: Lobby, person: Person, line: Said | Reacted) -> None:
    if person.table:
        person.table.note(line)
    else:
        lobby.board.announce(lobby.board.idle, line)
