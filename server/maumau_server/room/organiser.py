"""The table of organiser commands, wherever they were typed. docs/organising.md explains each.

The answers are in English, for the server's terminal. Clients word their codes themselves.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from maumau_protocol.organiser import SYNTAX, Word, is_word, usage
from maumau_protocol.replies import Organised, Outcome
from maumau_protocol.requests import Organise
from maumau_protocol.text import tidy

from ..outbox import Crash
from ..people import Person
from ..refusal import Refusal
from . import organiser_commands as commands
from .order import Answer, Declined, Order, unknown
from .room import Room


@dataclass(frozen=True, kw_only=True)
class Command:
    """One organiser command. Its arguments are in the protocol's `SYNTAX`, which clients share."""

    handler: Callable[[Order], Answer | None]
    about: str
    done: str  # The answer. `_sentence` shows what it may mention.
    no_such_name: str = 'There is no "{argument}".{nearest}'
    answers_later: bool = False  # The handler calls `Order.answer_later` when it knows.


COMMANDS: dict[Word, Command] = {
    "who": Command(
        handler=commands.who, about="list everyone, with their table and address", done=""
    ),
    "announce": Command(
        handler=commands.announce,
        about="show a text on every screen",
        done="Everyone has been told.",
    ),
    "pause": Command(
        handler=commands.pause_or_resume,
        about="stop all clocks and bots",
        done="All games are paused, until you say resume.",
    ),
    "resume": Command(
        handler=commands.pause_or_resume, about="let play go on", done="Play goes on."
    ),
    "mute": Command(handler=commands.mute, about="refuse someone's chat", done="{name} is muted."),
    "unmute": Command(
        handler=commands.unmute,
        about="let them talk again",
        done="{name} may talk again.",
        no_such_name='"{argument}" is not muted.{nearest}',
    ),
    "kick": Command(
        handler=commands.kick,
        about="send someone away for now",
        done="{name} has been sent away, and may come back.",
    ),
    "ban": Command(
        handler=commands.ban,
        about="send someone away, and keep out their address",
        done="{name} is banned.",
    ),
    "unban": Command(
        handler=commands.take_off_list,
        about="let them come back",
        done="{name} may come back.",
        no_such_name='"{argument}" is not banned.{nearest}',
    ),
    "organiser": Command(
        handler=commands.name_organiser,
        about="let someone organise too",
        done="{name} is an organiser.",
    ),
    "demote": Command(
        handler=commands.take_off_list,
        about="take that role away",
        done="{name} is no longer an organiser.",
        no_such_name='"{argument}" has not been named an organiser.{nearest}',
    ),
    "move": Command(
        handler=commands.move,
        about="get a code for changing computers",
        done="On the new computer, {name} runs maumau-client --code {secret} and gives that name.",
    ),
    "party": Command(
        handler=commands.begin_party,
        about="begin a party with a fresh leaderboard",
        done="The new party has begun, with a fresh leaderboard.",
    ),
    "end": Command(
        handler=commands.end,
        about="end the party, with a podium and awards",
        done="The party has ended. Everyone sees the podium, and keeps a page of the results.",
        answers_later=True,
    ),
    "hide": Command(
        handler=commands.hide,
        about="leave a name out of the leaderboards",
        done="{name} is hidden from the leaderboards.",
    ),
    "unhide": Command(
        handler=commands.unhide,
        about="show it again",
        done="{name} is on the leaderboards again.",
        no_such_name='"{argument}" is not hidden.{nearest}',
    ),
    "merge": Command(
        handler=commands.merge,
        about="join two lines that are one person",
        done="The results of {names} now count for {name}.",
        no_such_name='The leaderboard lacks a person that "{argument}" names.{nearest}',
    ),
    "split": Command(
        handler=commands.split,
        about="seat everyone by lot at small tables",
        done="The tables are {names}. Whoever is in a round finishes it first.",
    ),
    "gather": Command(
        handler=commands.gather,
        about="bring everyone to Main",
        done="Everyone comes to Main. Whoever is in a round finishes it first.",
    ),
    "tournament": Command(
        handler=commands.tournament,
        about="run one, or choose who may",
        done="Done: tournament {argument}.",
    ),
    "standby": Command(
        handler=commands.invite_standby,
        about="keep a live copy on a second computer",
        done="On the second computer, run: {secret}",
    ),
    "hand-over": Command(
        handler=commands.hand_over,
        about="move the party to that computer",
        done="The party has moved to the standby.",
        answers_later=True,
    ),
    "dismiss": Command(
        handler=commands.dismiss,
        about="end the standby's copy, and void its code",
        done="The standby gets nothing more, and its code is void.",
    ),
}

_DECLINED: dict[Outcome, str] = {
    "unknown_word": "That command is not known.{nearest}",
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
    "contest_running": (
        "A match or a tournament is being played at {names}. To break that off after the running "
        "rounds, add --yes."
    ),
    "too_few_to_split": "Too few people are here for more than one table of that size.",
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
    "tournament_full": "A tournament takes 200 players at most.",
    "tournament_running": "The tournament has begun already.",
    "too_few_players": "Too few have entered.",
    "too_few_cards": "The server's rules have too few cards for tables of four.",
}


def obey(
    room: Room,
    request: Organise,
    by: Person | None,
    reply: Callable[[Organised], None],
    now: float,
) -> None:
    room.clock.set(now)
    send = partial(_send, reply, request)
    try:
        command = _command_for(request)
        answer = command.handler(Order(room, request, by, send))
        if not command.answers_later:
            send(answer or Answer())
    except Declined as declined:
        send(declined.answer)
    except Refusal as refusal:
        send(Answer(refusal.code))
    except Exception as error:
        room.outbox.report(Crash(f"the organiser command {request.do}", error))
        send(Answer("server_error"))
    room.settle()


def _command_for(request: Organise) -> Command:
    if not is_word(word := request.do):
        raise unknown("unknown_word", word, COMMANDS)
    # An argument too many is refused as well: "resume Ann" may mean something else.
    syntax = SYNTAX[word]
    if bool(tidy(request.argument)) != bool(syntax.argument) and not syntax.optional:
        raise Declined("needs_argument")
    return COMMANDS[word]


def _sentence(request: Organise, answer: Answer) -> str:
    text = _DECLINED.get(answer.code, "That is not possible now ({code}).")
    if is_word(request.do) and answer.code == "done":
        text = answer.text or COMMANDS[request.do].done
    elif is_word(request.do) and answer.code == "no_such_name":
        text = COMMANDS[request.do].no_such_name
    return text.format(
        code=answer.code,
        name=answer.name,
        nearest=f" Did you mean {answer.name}?" if answer.name else "",
        names=", ".join(answer.names),
        secret=answer.secret,
        argument=request.argument[:40],
        usage=usage(request.do),
    )


def _send(reply: Callable[[Organised], None], request: Organise, answer: Answer) -> None:
    reply(
        Organised(
            do=request.do[:40],
            code=answer.code,
            text=_sentence(request, answer),
            name=answer.name,
            names=answer.names,
            secret=answer.secret,
            people=answer.people,
        )
    )
