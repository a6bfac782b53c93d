"""The programs of another commit, taken from the git history."""

import compileall
import io
import os
import subprocess
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_CACHE = _ROOT / ".commit_cache"
_PACKAGE_FOLDERS = ("protocol", "server", "client")


class NoSuchCommit(Exception):
    pass


def _git(*words):
    try:
        done = subprocess.run(["git", *words], cwd=_ROOT, capture_output=True)
    except OSError as error:
        raise NoSuchCommit(f"git does not run: {error.strerror}") from None
    if done.returncode:
        raise NoSuchCommit(done.stderr.decode(errors="replace").strip())
    return done.stdout


def unpacked(commit):
    """The folder with that commit's files. Raises NoSuchCommit."""
    if not (_CACHE / commit).is_dir():
        commit = _git("rev-parse", "--verify", "--short=7", f"{commit}^{{commit}}").decode().strip()
    folder = _CACHE / commit
    if not folder.is_dir():
        _CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_CACHE) as scratch:
            draft = Path(scratch) / commit
            zipfile.ZipFile(io.BytesIO(_git("archive", "--format=zip", commit))).extractall(draft)
            with suppress(OSError):  # Another run was quicker.
                draft.rename(folder)
        for part in _PACKAGE_FOLDERS:  # As installing does.
            compileall.compile_dir(folder / part, quiet=1)
    return folder


def environment_of(commit):
    """With these variables, Python imports that commit's packages in place of today's."""
    folder = unpacked(commit)
    return {"PYTHONPATH": os.pathsep.join(str(folder / part) for part in _PACKAGE_FOLDERS)}
