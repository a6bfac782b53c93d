"""What an organiser types, wherever they type it. docs/organising.md explains each word."""

from ..requests import Organise

# Each word, and what follows it. Brackets mark what may be left out.
WORDS = {
    "who": "",
    "announce": "TEXT",
    "pause": "[REASON]",
    "resume": "",
    "mute": "NAME",
    "unmute": "NAME",
    "kick": "NAME",
    "ban": "NAME",
    "unban": "NAME",
    "organiser": "NAME",
    "demote": "NAME",
    "move": "NAME",
    "party": "TITLE",
    "hide": "NAME",
    "unhide": "NAME",
    "tournament": "open|start|cancel|reserve|free",
    "standby": "[NAME]",
    "hand-over": "",
    "dismiss": "",
}
_SPELLINGS = {"organizer": "organiser", "handover": "hand-over", "hand_over": "hand-over"}
CONFIRM = " --yes"


def usage(word: str) -> str:
    return f"{word} {WORDS.get(word, '')}".strip()


def parse(line: str) -> Organise:
    """The server checks the result, so that a mistake gets the same answer everywhere."""
    word, _, rest = line.strip().partition(" ")
    word = _SPELLINGS.get(word.lower(), word.lower())
    confirm = word == "ban" and rest.endswith(CONFIRM)
    return Organise(word, (rest.removesuffix(CONFIRM) if confirm else rest).strip(), confirm)
