"""Organiser commands as typed, and the file that makes its reader the organiser."""

from pathlib import Path
from typing import Literal, NamedTuple, TypeGuard

from .requests import Organise
from .schema import schema
from .system.files import load_json, save_json

Word = Literal[
    "who",
    "announce",
    "pause",
    "resume",
    "mute",
    "unmute",
    "kick",
    "ban",
    "unban",
    "organiser",
    "demote",
    "move",
    "party",
    "end",
    "hide",
    "unhide",
    "merge",
    "split",
    "gather",
    "tournament",
    "standby",
    "hand-over",
    "dismiss",
]


class Syntax(NamedTuple):
    argument: str = ""  # What follows the word, as the help shows it.
    optional: bool = False  # The argument may be left out.
    confirmable: bool = False  # It takes CONFIRM, to go ahead where the server would object.


SYNTAX: dict[Word, Syntax] = {
    "who": Syntax(),
    "announce": Syntax("TEXT"),
    "pause": Syntax("REASON", optional=True),
    "resume": Syntax(),
    "mute": Syntax("NAME"),
    "unmute": Syntax("NAME"),
    "kick": Syntax("NAME"),
    "ban": Syntax("NAME", confirmable=True),
    "unban": Syntax("NAME"),
    "organiser": Syntax("NAME"),
    "demote": Syntax("NAME"),
    "move": Syntax("NAME"),
    "party": Syntax("TITLE"),
    "end": Syntax(confirmable=True),
    "hide": Syntax("NAME"),
    "unhide": Syntax("NAME"),
    "merge": Syntax("NAME into NAME"),
    "split": Syntax("SIZE", optional=True, confirmable=True),
    "gather": Syntax(confirmable=True),
    "tournament": Syntax("open|everyone|start|cancel|reserve|free"),
    "standby": Syntax("NAME", optional=True),
    "hand-over": Syntax(),
    "dismiss": Syntax(),
}
_SPELLINGS = {"organizer": "organiser", "handover": "hand-over", "hand_over": "hand-over"}
CONFIRM = " --yes"


def is_word(text: str) -> TypeGuard[Word]:
    return text in SYNTAX


def usage(word: str) -> str:
    """Such as "pause [REASON]"."""
    syntax = SYNTAX[word] if is_word(word) else Syntax()
    return f"{word} [{syntax.argument}]" if syntax.optional else f"{word} {syntax.argument}".strip()


def parse(line: str) -> Organise:
    """The server checks the result, so that a mistake gets the same answer everywhere."""
    word, _, rest = line.strip().partition(" ")
    word, rest = _SPELLINGS.get(word.lower(), word.lower()), f" {rest}"
    confirm = is_word(word) and SYNTAX[word].confirmable and rest.endswith(CONFIRM)
    return Organise(word, (rest.removesuffix(CONFIRM) if confirm else rest).strip(), confirm)


_FILE, _FORMAT = "organiser.json", 1


@schema
class OrganiserFile:
    """In a running server's data folder."""

    server: str  # Its id.
    host: str
    port: int
    key: str
    fingerprint: str = ""  # Of its certificate. The key is sent to no other.


def write_organiser_file(folder: Path, content: OrganiserFile) -> None:
    save_json(folder / _FILE, content, _FORMAT)


def read_organiser_file(folder: Path) -> OrganiserFile | None:
    """Raises UnreadableFile."""
    return load_json(folder / _FILE, OrganiserFile, _FORMAT)
