"""Building maumau.pyz: the client and all that it needs, in one file for any system."""

import io
import marshal
import re
import zipfile
from collections.abc import Iterator
from importlib import util
from pathlib import Path

from maumau_protocol.system.computer import zipapp

# The server goes in too, so that a guest can play solo or host the next party.
_OURS = ("maumau_protocol", "maumau_client", "maumau_server")
_LIBRARIES = ("msgpack", "prompt_toolkit", "wcwidth")
_COMPILED = (".pyc", ".so", ".pyd")
_UNCHECKED_HASH = (1).to_bytes(4, "little")  # The flags of a .pyc file, from PEP 552.
# These describe the host's installation, and may hold its paths.
_PRIVATE = ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json", "installed-files.txt")
# An old Python must be able to run this far. It looks for a newer one beside itself.
_MAIN = """\
import os, shutil, sys

if sys.version_info < (3, 11):
    for minor in range(30, 10, -1):
        newer = shutil.which("python3.%d" % minor)
        if newer and os.name == "posix":
            os.execv(newer, [newer] + sys.argv)
    sys.exit(
        "Mau-Mau needs Python 3.11 or later, and this is %d.%d. Get it from python.org/downloads "
        "(on Ubuntu 22.04: sudo apt install python3.11), and run the same command again."
        % sys.version_info[:2]
    )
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
        files = [file for package in (*_OURS, *_LIBRARIES) for file in _files_of(package)]
        bytecode = [
            (f"{name}c", _compiled(name, text)) for name, text in files if name.endswith(".py")
        ]
        for name, content in [("__main__.py", _MAIN.encode()), *files, *bytecode]:
            entry = zipfile.ZipInfo(name)  # With no time of its own.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _compiled(name: str, source: bytes) -> bytes:
    """Python keeps no bytecode for an archive, and would compile it all at every start.

    A guest with another version of Python ignores this, and uses the source.
    """
    code = compile(source, name, "exec", dont_inherit=True, optimize=0)
    header = util.MAGIC_NUMBER + _UNCHECKED_HASH + util.source_hash(source)
    # Later versions of marshal give other bytes from one run to the next.
    return header + marshal.dumps(code, 2)


def _files_of(package: str) -> Iterator[tuple[str, bytes]]:
    """Source and data only. msgpack works without its extension, which suits one system."""
    spec = util.find_spec(package)
    if spec is None or spec.origin is None:
        raise LookupError(f"{package} is not installed")
    folder = Path(spec.origin).parent
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix not in _COMPILED]
    if package in _LIBRARIES:
        # Its metadata holds the licence, and prompt_toolkit reads its own version there.
        about = [path for path in folder.parent.glob(f"{package}[-.]*-info/**/*") if path.is_file()]
        if not any(re.match("LICEN[CS]E|COPYING", path.name) for path in about):
            raise LookupError(f"{package} is installed without its licence: install it with pip")
        paths += [path for path in about if path.name not in _PRIVATE]
    for path in sorted(paths):
        yield path.relative_to(folder.parent).as_posix(), path.read_bytes()
