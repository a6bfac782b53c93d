"""Packs what is installed into one file that runs on bare Python."""

import io
import zipfile
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path

from maumau_protocol.system.computer import zipapp

# The server goes in too, so that a guest can play solo or host the next party.
_OURS = ("maumau_protocol", "maumau_client", "maumau_server")
_LIBRARIES = ("msgpack", "prompt_toolkit", "wcwidth")
# These describe the host's installation, and may hold its paths.
_PRIVATE = ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json")

_MAIN = """\
import sys

if sys.version_info < (3, 11):
    sys.exit("Mau-Mau needs Python 3.11 or later, and this is %d.%d." % sys.version_info[:2])

try:
    from maumau_client.cli import main
except KeyboardInterrupt:
    sys.exit(1)

sys.exit(main())
"""


def build_zipapp() -> bytes:
    """The same installation always gives the same bytes, so that a checksum stays true."""
    if running_from := zipapp():
        return running_from.read_bytes()
    packed = io.BytesIO()
    packed.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in [("__main__.py", _MAIN.encode()), *_files()]:
            entry = zipfile.ZipInfo(name)  # With no time of its own.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _files() -> Iterator[tuple[str, bytes]]:
    # Source only: compiled files suit one system, and both libraries work without theirs.
    for package in (*_OURS, *_LIBRARIES):
        spec = util.find_spec(package)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"{package} is not installed")
        folder = Path(spec.origin).parent
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.toml")]):
            yield path.relative_to(folder.parent).as_posix(), path.read_bytes()
    # The metadata holds the licences, and prompt_toolkit reads its own version there.
    for library in _LIBRARIES:
        for file in metadata.files(library) or ():
            if file.parts[0].endswith(".dist-info") and file.name not in _PRIVATE:
                yield file.as_posix(), file.read_binary()
