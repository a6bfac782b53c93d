"""What the organiser is told, in English. Clients word the codes in their own language."""

from typing import Any

from maumau_protocol.replies import Organised
from maumau_protocol.requests import Organise
from maumau_protocol.support.organiser_words import WORDS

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
    "move": "On the new computer, {name} joins under that name and gives the code {secret}.",
    "party": "The new party has begun, with a fresh leaderboard.",
    "hide": "{name} is hidden from the leaderboards.",
    "unhide": "{name} is on the leaderboards again.",
    "tournament": "Done: tournament {argument}.",
    "standby": "On the second computer, run: {secret}",
    "standby NAME": "{name}'s computer is becoming the standby.",
    "hand-over": "The party has moved to the standby.",
}
_DECLINED = {
    "unknown_word": "That word is not known. Did you mean {name}?",
    "no_such_name": 'There is no "{argument}". Did you mean {name}?',
    "no_such_name at all": 'There is no "{argument}".',
    "needs_argument": "Type it like this: {usage}",
    "bad_text": "That is too long. Type it like this: {usage}",
    "shared_address": (
        "{names} came from the same address as {name}. They could stay, but nobody new would "
        "get in from there. To ban all the same: ban {name} --yes"
    ),
    "list_full": "That list is full: take someone off it first.",
    "no_standby": "There is no standby: the word standby says how to start one.",
    "standby_behind": "The standby is not up to date, so the party stays here. Try again soon.",
    "hand_over_failed": "The standby did not take over, so the party stays here.",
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
        text = _DECLINED["no_such_name at all" if code == "no_such_name" and not name else code]
    text = text.format(
        name=name,
        names=", ".join(names),
        secret=secret,
        argument=request.argument[:40],
        usage=f"{do} {WORDS.get(do, '')}".strip(),
    )
    return Organised(do[:40], code, text, name, names, secret, **more)
