"""From a `hello` to a place: whom it speaks for, whether they may come in, and where they go."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

from maumau_protocol.organiser import CONFIRM
from maumau_protocol.replies import Bye, Notice, Welcome
from maumau_protocol.requests import Hello, Join
from maumau_protocol.text import MAX_NAME, is_name, tidy

from ..people import Connection, Person, hash_token
from ..refusal import TurnedAway
from ..saved_format import Arrived, ChangedComputers, Player, with_new_token
from .handlers import answering, join
from .moderation import falls_under
from .organiser_commands import BANNED
from .room import Room

MIN_TOKEN = 16
_TAKEN_OVER = Bye("taken_over", "Another connection has taken over this seat.")


def arrive(
    room: Room, connection: Connection, hello: Hello, welcome: Welcome, now: float
) -> Person:
    """Welcome a connection, and put its person back in their place. Raises TurnedAway."""
    room.clock.set(now)
    person, outbox = _identify(room, hello, connection), room.outbox
    room.begin_request(person, now)
    was_offline = person.connection is None
    room.disconnect(person, _TAKEN_OVER)
    room.people.add(person)
    person.connection, person.address, person.is_local = connection, connection.ip, connection.local
    outbox.save(Arrived(person.player, connection.ip, connection.local))
    hints, saving = room.options.hints, room.saving
    outbox.tell(person, replace(welcome, name=person.name, hints=hints, saving=saving))
    outbox.tell(person, room.moderation.view)
    if room.director.frame:
        outbox.send(connection, room.director.frame)
    last_table = room.tables.get(hello.table)
    if removed := last_table and person.token_hash in last_table.state.removed:
        outbox.tell(person, Notice("removed"))
    with answering(room, person, Join.tag):
        if room.director.holds(person):
            room.director.live().welcome_back(person)
        if table := room.tables.get(person.table):
            with room.tables.guarding(table):
                table.returned(person, hello.seen if table is last_table else None, was_offline)
        elif hello.join and not removed:
            join(room, person, hello.join, hello.table, hello.seen)
    room.settle()
    with suppress(Exception):  # A damaged history is reported to whoever asks for it.
        ended = room.history.missed_ending(person.player)
        if not any(table.running for table in room.tables):
            ended = room.history.just_ended() or ended
        if ended:
            room.begin_request(person, now)  # The results come after their table or the lobby.
            room.ending.send(ended, [person], finale=True)
    return person


def _identify(room: Room, hello: Hello, connection: Connection) -> Person:
    if len(hello.token) < MIN_TOKEN:
        raise TurnedAway(Bye("bad_token", f"A token has {MIN_TOKEN} characters or more."))
    token_hash = hash_token(hello.token)
    if hello.move_code and not room.people.owner(hello.name, hello.token):
        _change_computers(room, hello.name, hello.move_code, token_hash, connection)
    known = room.people.owner(hello.name, hello.token)
    # Whoever has a seat or a place is never kept out for a neighbour's sake.
    _check_not_banned(room, token_hash, None if known else connection)
    if known:
        return known
    if not is_name(name := tidy(hello.name)):
        raise TurnedAway(Bye("bad_name", f"A name has 1 to {MAX_NAME} visible characters."))
    if _is_taken(room, name, token_hash):
        variants = (f"{name[: MAX_NAME - len(str(n))]}{n}" for n in count(2))
        free = next(other for other in variants if not _is_taken(room, other, token_hash))
        text = (
            f"The name {name} is taken, but {free} is free. If it is yours, get a move code "
            "on your old computer or from the organiser."
        )
        raise TurnedAway(Bye("name_taken", text, free_name=free))
    # Spelled as before, for the sake of the scores that are waiting for them.
    return Person(next((player.name for player in _holders_of(room, name)), name), token_hash)


def _holders_of(room: Room, name: str) -> list[Player]:
    return [*room.tables.holders_of(name), *room.director.holders_of(name)]


def _is_taken(room: Room, name: str, token_hash: str) -> bool:
    return (
        room.people.has(name)
        or name.endswith(CONFIRM)  # `ban NAME` would be read as a confirmed ban of someone else.
        or any(holder.token_hash != token_hash for holder in _holders_of(room, name))
    )


def _check_not_banned(room: Room, token_hash: str, connection: Connection | None) -> None:
    if falls_under(room.moderation.state.bans, token_hash, connection):
        raise TurnedAway(BANNED)


def _change_computers(room: Room, name: str, typed: str, new: str, link: Connection) -> None:
    """The new token gets all that the old one had: the seat, the roles and the results."""
    moderation = room.moderation
    if (code := moderation.find_code(name, typed)) is None:
        raise TurnedAway(Bye("wrong_code", "That move code is wrong, used or too old."))
    old = code.token_hash
    _check_not_banned(room, old, link)
    if person := room.people.named(name):
        if person.token_hash != old:
            return  # Someone else has the name by now. The code can be used later.
        person.token_hash = new
    moderation.void_codes(lambda other: other == code)
    moderation.set_state(with_new_token(moderation.state, old, new))
    for table in room.tables:
        table.replace_token(old, new)
    if tournament := room.director.tournament:
        tournament.state = with_new_token(tournament.state, old, new)
    room.outbox.save(ChangedComputers(Player(code.name, old), new))
