"""The file in a server's data folder that makes its reader the organiser."""

import json
from pathlib import Path

from ..codec import ProtocolError, read, to_plain
from ..schema import schema
from .private_file import write_private

FORMAT = 1
NAME = "organiser.json"


@schema
class OrganiserFile:
    server: str  # Its id.
    host: str
    port: int
    key: str
    fingerprint: str = ""  # Of its certificate. The key is sent to no other.


def write_organiser_file(folder: Path, content: OrganiserFile) -> None:
    write_private(folder / NAME, json.dumps({"format": FORMAT} | to_plain(content)) + "\n")


def read_organiser_file(folder: Path) -> OrganiserFile | None:
    try:
        return read(OrganiserFile, json.loads((folder / NAME).read_bytes()))
    except (OSError, ValueError, ProtocolError):
        return None
