"""The organiser commands, wherever they were typed. docs/organising.md explains each.

The answers are in English, for the server's terminal. Clients word their codes themselves.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from maumau_protocol.organiser import WORDS, usage
from maumau_protocol.replies import Announcement, Bye, Notice, Organised, StandbyCode
from maumau_protocol.requests import TOURNAMENT_FORMATS, OpenTournament, Organise
from maumau_protocol.rules.spelling import nearest
from maumau_protocol.text import MAX_CHAT, name_key, tidy, tidy_chat
from maumau_protocol.views import Attendee

from ..outbox import Crash
from ..people import Person
from ..refusal import Refusal
from ..saved_format import ALL_TIME, LinesMerged, PartyBegan, Player, Sanction
from .history import SCORES_LISTED
from .moderation import Standby
from .party import Party

T = TypeVar("T")
Details = dict[str, Any] | None  # Fields of the answer.

MAX_TITLE = 40
MAX_LISTED = 1000
BANNED = Bye("banned", "The organiser has banned you from this server.")
_KICKED = Bye("kicked", "The organiser has sent you away.")


class Declined(Refusal):
    def __init__(self, code: str, **details: Any) -> None:
        super().__init__(code)
        self.details = details


@dataclass(frozen=True)
class Order:
    """One command, as its handler gets it. `by` is None for the server's terminal."""

    party: Party
    request: Organise
    by: Person | None
    reply: Callable[[Organised], None]

    def text(self, longest: int = MAX_CHAT) -> str:
        if len(text := tidy_chat(self.request.argument)) > longest:
            raise Declined("bad_text")
        return text

    def person(self) -> Person:
        """Also someone who has just left."""
        people, name = self.party.people, self.request.argument
        if person := people.lately().get(name_key(name)):
            return person
        raise _unknown("no_such_name", name, [person.name for person in people])

    def other_person(self) -> Person:
        if (person := self.person()) is self.by:
            raise Declined("not_yourself")
        return person

    def standby(self) -> Standby:
        if self.party.moderation.standby is None:
            raise Declined("no_standby")
        return self.party.moderation.standby

    def answer(self, code: str, name: str = "", **details: Any) -> None:
        do, argument = self.request.do, self.request.argument
        if code == "done":
            text = details.pop("text", COMMANDS[do].done)
        else:
            text = _DECLINED.get(f"{code} {do}") or _DECLINED[code]
        text = text.format(
            name=name,
            nearest=f" Did you mean {name}?" if name else "",
            names=", ".join(details.get("names", ())),
            secret=details.get("secret"),
            argument=argument[:40],
            usage=usage(do),
        )
        self.reply(Organised(do[:40], code, text, name, **details))


def obey(
    party: Party,
    request: Organise,
    by: Person | None,
    reply: Callable[[Organised], None],
    now: float,
) -> None:
    party.clock.set(now)
    order, do = Order(party, request, by, reply), request.do
    try:
        _check_word(do, COMMANDS)
        # Also if there is one too many: "resume Ann" may mean something else.
        if bool(tidy(request.argument)) != bool(WORDS[do]) and WORDS[do][:1] != "[":
            raise Declined("needs_argument")
        details = COMMANDS[do].handler(order)
        if not COMMANDS[do].answers_later:
            order.answer("done", **details or {})
    except Refusal as refusal:
        order.answer(refusal.code, **getattr(refusal, "details", {}))
    except Exception as error:
        party.outbox.report(Crash(f"the organiser command {do}", error))
        order.answer("server_error")
    party.settle()


def _unknown(code: str, given: str, known: Collection[str]) -> Declined:
    return Declined(code, name=nearest(given, known) if known else "")


def _check_word(given: str, known: Collection[str]) -> None:
    if given not in known:
        raise _unknown("unknown_word", given, known)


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
    raise _unknown("no_such_name", given, names)


# Everyone


def _who(order: Order) -> Details:
    party, attendees = order.party, []
    for person in sorted(party.people, key=lambda person: name_key(person.name)):
        table = party.tables.get(person.table)
        attendees.append(
            Attendee(
                name=person.name,
                table=table.state.name if table else None,
                address=person.address,
                offline=person.connection is None,
                watching=table is not None and person not in table.seating.by_person,
                organiser=party.moderation.is_organiser(person),
                muted=party.moderation.is_muted(person),
                hidden=person.name in party.moderation.state.hidden,
            )
        )
    return {"people": tuple(attendees), "names": tuple(b.name for b in party.moderation.state.bans)}


def _announce(order: Order) -> None:
    announcement = Announcement(order.text(), order.by.name if order.by else "")
    order.party.outbox.tell_all(order.party.people, announcement)


def _pause_or_resume(order: Order) -> None:
    party, pausing = order.party, order.request.do == "pause"
    if not (pausing or party.clock.paused):
        raise Declined("not_paused")
    party.set_paused(pausing, order.text())


def _tournament(order: Order) -> None:
    party, details = order.party, {"open": TOURNAMENT_FORMATS, "start": ("now", "wait")}
    word, _, detail = tidy(order.request.argument).lower().partition(" ")
    _check_word(word, WORDS["tournament"].split("|"))
    if detail:
        _check_word(detail, details.get(word, ()))
    match word:
        case "reserve" | "free":
            party.moderation.change(reserved=word == "reserve")
        case "open":
            plan = OpenTournament(party.options.setup.settings.rules, format=detail or None)
            party.director.open(plan).change(official=True)
        case "start":
            if not detail and (names := party.director.live().mid_round()):
                raise Declined("mid_round", names=names)
            party.director.live().start(wait=detail == "wait", by=order.by)
        case "cancel":
            state = party.director.live().state
            if order.by and state.state == "running" and order.by.name in state.entrants:
                raise Declined("own_result")
            party.director.live().cancel()


# One person


def _sanction(order: Order, person: Person) -> tuple[Sanction, tuple[str, ...]]:
    """Also the names of those who have lately shared the address, and whom it spares."""
    address = None if person.is_local else person.address
    lately = order.party.people.lately().values()
    sharing = [p for p in lately if address and p.address == address and p is not person]
    spared = tuple(p.token_hash for p in sharing)
    return Sanction(person.name, person.token_hash, address, spared), tuple(p.name for p in sharing)


def _mute(order: Order) -> Details:
    person, moderation = order.person(), order.party.moderation
    moderation.change(muted=_with(moderation.state.muted, _sanction(order, person)[0]))
    order.party.outbox.tell(person, Notice("muted"))
    return {"name": person.name}


def _kick(order: Order) -> Details:
    return _send_away(order.party, order.other_person(), _KICKED)


def _ban(order: Order) -> Details:
    person, moderation = order.other_person(), order.party.moderation
    ban, sharing = _sanction(order, person)
    if sharing and not order.request.confirm:
        raise Declined("shared_address", name=person.name, names=sharing)
    moderation.change(bans=_with(moderation.state.bans, ban))
    moderation.void_codes(lambda code: code.by == person.name)
    if moderation.standby:
        moderation.standby.dismiss(person.name)
    return _send_away(order.party, person, BANNED)


def _send_away(party: Party, person: Person, bye: Bye) -> Details:
    """A stand-in finishes what they have begun, so that no result changes by it."""
    party.disconnect(person, bye)
    if party.director.holds(person):
        party.director.live().send_away(person)
    if table := party.tables.get(person.table):
        if (seat := table.seating.by_person.get(person)) is None:
            table.leave(person)
        else:
            table.remove(seat)
    return {"name": person.name}


def _name_organiser(order: Order) -> Details:
    person, moderation = order.person(), order.party.moderation
    moderation.change(organisers=_with(moderation.state.organisers, person.player))
    return {"name": person.name}


def _take_off_list(order: Order) -> Details:
    party, do = order.party, order.request.do
    field = {"unmute": "muted", "unban": "bans", "demote": "organisers"}[do]
    entries: Sequence[Player | Sanction] = getattr(party.moderation.state, field)
    name = _listed(order, [entry.name for entry in entries])
    party.moderation.change(**{field: tuple(entry for entry in entries if entry.name != name)})
    if do == "demote":
        party.moderation.void_codes(lambda code: code.by == name)
    return {"name": name}


def _unmute(order: Order) -> Details:
    """Whoever is muted only for their address is spared, and the mute of that address stays."""
    party, moderation = order.party, order.party.moderation
    person = party.people.named(order.request.argument)
    if not (person and moderation.is_muted(person)):
        return _take_off_list(order)
    muted = (
        replace(m, spared=(*m.spared, person.token_hash)) if m.address == person.address else m
        for m in moderation.state.muted
        if m.token_hash != person.token_hash
    )
    moderation.change(muted=tuple(muted))
    party.outbox.tell(person, Notice("unmuted"))
    return {"name": person.name}


def _move(order: Order) -> Details:
    person = order.person()
    return {"name": person.name, "secret": order.party.moderation.issue_code(person, order.by)}


# The leaderboards


def _begin_party(order: Order) -> None:
    party = order.party
    party.moderation.change(title=order.text(MAX_TITLE))
    party.outbox.save(PartyBegan(party.moderation.state.title))
    party.tables.moments.latest.clear()


def _end(order: Order) -> None:
    if not order.party.saving:
        raise Declined("not_saving")
    if (playing := order.party.still_playing()) and not order.request.confirm:
        raise Declined("still_playing", names=playing)
    order.party.end(lambda shown: order.answer("done" if shown else "results_wait"))


def _line(party: Party, given: str, also: Collection[str] = (), bots: bool = False) -> str:
    if name := party.history.line_named(given, bots):
        return name
    scores = party.history.scores(ALL_TIME, SCORES_LISTED)
    raise _unknown("no_such_name", given, [*also, *(s.name for s in scores if bots or not s.bot)])


def _hide(order: Order) -> Details:
    """Someone who is here need not have a line yet."""
    party, given = order.party, order.request.argument
    person = party.people.named(given)
    here = [other.name for other in party.people]
    name = person.name if person else _line(party, given, here, bots=True)
    party.moderation.change(hidden=_with(party.moderation.state.hidden, name))
    return {"name": name}


def _unhide(order: Order) -> Details:
    moderation = order.party.moderation
    name = _listed(order, moderation.state.hidden)
    moderation.change(hidden=tuple(other for other in moderation.state.hidden if other != name))
    return {"name": name}


def _merge(order: Order) -> Details:
    party, (first, into, second) = order.party, order.text().partition(" into ")
    if not into or name_key(first) == name_key(second):
        raise Declined("needs_argument")
    line, target = _line(party, first), _line(party, second)
    if order.by and party.history.line_of(order.by.player) in (line, target):
        raise Declined("own_result")
    party.outbox.save(LinesMerged(line, target))
    return {"name": target, "names": (line,)}


# The standby


def _invite_standby(order: Order) -> Details:
    if not order.request.argument:
        return {"secret": order.standby().invite(None).command}
    if not (guest := order.person()).connection:
        raise Declined("offline", name=guest.name)
    order.party.outbox.tell(guest, StandbyCode(order.standby().invite(guest.name).code))
    order.party.moderation.offer_standby(guest, offered=False)
    return {"name": guest.name, "text": "{name}'s computer is becoming the standby."}


def _hand_over(order: Order) -> None:
    order.standby().hand_over(lambda failure: order.answer(failure or "done"))


def _dismiss(order: Order) -> None:
    if not order.standby().dismiss():
        raise Declined("no_standby")


class Command(NamedTuple):
    """What follows each command is in the protocol's `WORDS`, as clients need that too."""

    handler: Callable[[Order], Details]
    about: str
    done: str
    answers_later: bool = False


COMMANDS = {
    "who": Command(_who, "list everyone, with their table and address", ""),
    "announce": Command(_announce, "show a text on every screen", "Everyone has been told."),
    "pause": Command(
        _pause_or_resume, "stop all clocks and bots", "All games are paused, until you say resume."
    ),
    "resume": Command(_pause_or_resume, "let play go on", "Play goes on."),
    "mute": Command(_mute, "refuse someone's chat", "{name} is muted."),
    "unmute": Command(_unmute, "let them talk again", "{name} may talk again."),
    "kick": Command(
        _kick, "send someone away for now", "{name} has been sent away, and may come back."
    ),
    "ban": Command(_ban, "send someone away, and keep out their address", "{name} is banned."),
    "unban": Command(_take_off_list, "let them come back", "{name} may come back."),
    "organiser": Command(_name_organiser, "let someone organise too", "{name} is an organiser."),
    "demote": Command(_take_off_list, "take that role away", "{name} is no longer an organiser."),
    "move": Command(
        _move,
        "get a code for changing computers",
        "On the new computer, {name} runs maumau-client --code {secret} and gives that name.",
    ),
    "party": Command(
        _begin_party,
        "begin a party with a fresh leaderboard",
        "The new party has begun, with a fresh leaderboard.",
    ),
    "end": Command(
        _end,
        "end the party, with a podium and awards",
        "The party has ended. Everyone sees the podium, and keeps a page of the results.",
        answers_later=True,
    ),
    "hide": Command(
        _hide, "leave a name out of the leaderboards", "{name} is hidden from the leaderboards."
    ),
    "unhide": Command(_unhide, "show it again", "{name} is on the leaderboards again."),
    "merge": Command(
        _merge, "join two lines that are one person", "The results of {names} now count for {name}."
    ),
    "tournament": Command(
        _tournament, "run one, or choose who may", "Done: tournament {argument}."
    ),
    "standby": Command(
        _invite_standby,
        "keep a live copy on a second computer",
        "On the second computer, run: {secret}",
    ),
    "hand-over": Command(
        _hand_over,
        "move the party to that computer",
        "The party has moved to the standby.",
        answers_later=True,
    ),
    "dismiss": Command(
        _dismiss,
        "end the standby's copy, and void its code",
        "The standby gets nothing more, and its code is void.",
    ),
}

_DECLINED = {
    "unknown_word": "That command is not known.{nearest}",
    "no_such_name": 'There is no "{argument}".{nearest}',
    "no_such_name unmute": '"{argument}" is not muted.{nearest}',
    "no_such_name merge": 'The leaderboard lacks a person that "{argument}" names.{nearest}',
    "no_such_name unban": '"{argument}" is not banned.{nearest}',
    "no_such_name demote": '"{argument}" has not been named an organiser.{nearest}',
    "no_such_name unhide": '"{argument}" is not hidden.{nearest}',
    "needs_argument": "Type it like this: {usage}",
    "bad_text": "That text is too long.",
    "shared_address": (
        "{names} came from the same address as {name}. They could stay, but nobody new would "
        "get in from there. To ban all the same: ban {name} --yes"
    ),
    "mid_round": (
        "Still in a round: {names}. Let them finish with tournament start wait, or call them "
        "away with tournament start now, and bots finish their hands."
    ),
    "still_playing": "Still playing: {names}. To call that off and end the party: end --yes",
    "not_saving": "The results would lack the unsaved rounds. Free some disk space first.",
    "results_wait": (
        "The party has ended, but its results cannot be saved. Free some disk space, and "
        "everyone sees the podium."
    ),
    "list_full": "That list is full: take someone off it first.",
    "no_standby": "There is no standby: the command standby says how to start one.",
    "standby_behind": "The standby is not up to date, so the party stays here. Try again soon.",
    "hand_over_failed": "The standby did not take over, so the party stays here.",
    "server_error": "That failed. The server's log says why.",
    "not_paused": "The server is not paused.",
    "not_yourself": "You cannot do that to yourself.",
    "own_result": "That would change your own result: ask an organiser who has no stake in it.",
    "offline": "{name} is offline.",
    "no_tournament": "No tournament is open or running.",
    "tournament_exists": "There is a tournament already: cancel it first.",
    "tournament_running": "The tournament has begun already.",
    "too_few_players": "Too few have entered.",
    "too_few_cards": "The server's rules have too few cards for tables of four.",
}
