import shutil
import sys

import pytest

from maumau_server.network.certificate import KEY_FILE, Certificate
from tests.support.programs import run


def test_the_key_is_made_once_and_kept_private(tmp_path):
    assert Certificate.kept_in(tmp_path).key == Certificate.kept_in(tmp_path).key
    assert Certificate.kept_in(None).key != Certificate.kept_in(None).key
    if sys.platform != "win32":
        assert (tmp_path / KEY_FILE).stat().st_mode & 0o077 == 0


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_openssl_accepts_the_signature_and_shows_the_same_fingerprint(tmp_path):
    made, path = Certificate.kept_in(tmp_path), tmp_path / KEY_FILE
    assert run("openssl", "verify", "-check_ss_sig", "-CAfile", path, path).returncode == 0
    shown = run("openssl", "x509", "-in", path, "-noout", "-fingerprint", "-sha256").stdout
    assert f"={made.fingerprint.replace(' ', '')}" in shown.replace(":", "")


@pytest.mark.parametrize("content", [b"", b"no key", b"\xff"])
def test_a_spoiled_key_is_named_and_left_alone(command, tmp_path, content):
    (tmp_path / KEY_FILE).write_bytes(content)
    code, _, complaint = command("--bind", "127.0.0.1", "--port", 0, "--data", tmp_path)
    assert (code, (tmp_path / KEY_FILE).read_bytes()) == (1, content)
    assert f"{KEY_FILE} does not hold a key" in complaint
