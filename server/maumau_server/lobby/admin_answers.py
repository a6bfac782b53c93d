"""What the organiser is told, in English. Clients word the codes in their own language."""

from collections.abc import Sequence
from typing import Any

from maumau_protocol.organiser import usage
from maumau_protocol.replies import Organised
from maumau_protocol.requests import Organise

ABOUT = {
    "who": "list everyone, with their table and address",
    "announce": "show a text on every screen",
    "pause": "stop all clocks and bots",
    "resume": "let play go on",
    "mute": "refuse someone's chat",
    "unmute": "let them talk again",
    "kick": "send someone away, who may come back",
    "ban": "send someone away, and keep out their address",
    "unban": "let them come back",
    "organiser": "let someone organise too",
    "demote": "take that role away",
    "move": "get a code for changing computers",
    "party": "begin a party with a fresh leaderboard",
    "hide": "leave a name out of the leaderboards",
    "unhide": "show it again",
    "tournament": "run one, or choose who may",
    "standby": "keep a live copy on a second computer",
    "hand-over": "move the party to that computer",
    "dismiss": "end the standby's copy, and void its code",
}
_DONE = {
    "who": "",
    "announce": "Everyone has been told.",
    "pause": "All games are paused, until you say resume.",
    "resume": "Play goes on.",
    "mute": "{name} is muted.",
    "unmute": "{name} may talk again.",
    "kick": "{name} has been sent away, and may come back.",
    "ban": "{name} is banned.",
    "unban": "{name} may come back.",
    "organiser": "{name} is an organiser.",
    "demote": "{name} is no longer an organiser.",
    "move": "On the new computer, {name} runs maumau-client --code {secret} and gives that name.",
    "party": "The new party has begun, with a fresh leaderboard.",
    "hide": "{name} is hidden from the leaderboards.",
    "unhide": "{name} is on the leaderboards again.",
    "tournament": "Done: tournament {argument}.",
    "standby": "On the second computer, run: {secret}",
    "standby NAME": "{name}'s computer is becoming the standby.",
    "hand-over": "The party has moved to the standby.",
    "dismiss": "The standby gets nothing more, and its code is void.",
}
_DECLINED = {
    "unknown_word": "That word is not known.{nearest}",
    "no_such_name": 'There is no "{argument}".{nearest}',
    "no_such_name unmute": '"{argument}" is not muted.{nearest}',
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
        "away at no cost with tournament start now."
    ),
    "list_full": "That list is full: take someone off it first.",
    "no_standby": "There is no standby: the word standby says how to start one.",
    "standby_behind": "The standby is not up to date, so the party stays here. Try again soon.",
    "hand_over_failed": "The standby did not take over, so the party stays here.",
    "server_error": "That failed. The server's log says why.",
    "not_paused": "The server is not paused.",
    "not_yourself": "You cannot do that to yourself.",
    "not_private": "They are offline, or their client does not encrypt.",
    "no_tournament": "No tournament is open or running.",
    "tournament_exists": "There is a tournament already: cancel it first.",
    "tournament_running": "The tournament has begun already.",
    "too_few_players": "Too few have entered.",
    "too_few_cards": "The server's rules have too few cards for tables of four.",
}


class Declined(Exception):
    """Nothing has changed."""

    def __init__(self, code: str, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.details = details


class Unknown(Exception):
    """A word or a name that is none of those known. The answer offers the nearest."""

    def __init__(self, code: str, given: str, known: Sequence[str]) -> None:
        super().__init__(code)
        self.code, self.given, self.known = code, given, known


def answer(
    request: Organise,
    code: str,
    name: str = "",
    names: tuple[str, ...] = (),
    secret: str = "",
    **more: Any,
) -> Organised:
    do = request.do
    if code == "done":
        text = _DONE["standby NAME" if do == "standby" and name else do]
    else:
        text = _DECLINED.get(f"{code} {do}") or _DECLINED[code]
    text = text.format(
        name=name,
        nearest=f" Did you mean {name}?" if name else "",
        names=", ".join(names),
        secret=secret,
        argument=request.argument[:40],
        usage=usage(do),
    )
    return Organised(do[:40], code, text, name, names, secret, **more)
