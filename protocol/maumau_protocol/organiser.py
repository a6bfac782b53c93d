"""Organiser commands as typed, and the file that makes its reader the organiser."""

from pathlib import Path

from .requests import Organise
from .schema import schema
from .system.files import load_json, save_json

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
    "end": "",
    "hide": "NAME",
    "unhide": "NAME",
    "merge": "NAME into NAME",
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
    rest = f" {rest}"
    word = _SPELLINGS.get(word.lower(), word.lower())
    confirm = word in ("ban", "end") and rest.endswith(CONFIRM)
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
