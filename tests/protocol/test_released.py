from pathlib import Path

from tests.support.signatures import signatures, signatures_in


def test_the_wire_only_grows():
    released = signatures_in(Path(__file__).with_name("released.txt").read_text("utf-8"))
    today = signatures()
    assert "hello" in released
    for name, fields in released.items():
        # In order, because programs on the protocol package pass fields by position.
        assert today[name][: len(fields)] == fields
        assert all(" = " in added for added in today[name][len(fields) :]), name
