"""Draws the README's picture from the real screen: `python -m tests.screenshot`."""

import tempfile
from pathlib import Path

from maumau_protocol import requests
from maumau_protocol.rules import PRESETS
from tests.support.party import Party
from tests.support.screens import Seated
from tests.support.source import ROOT
from tests.support.svg import svg

PICTURE = ROOT / "docs" / "table.svg"


def picture():
    """Three 7s have gone round the table, and Ann holds the fourth."""
    party = Party(PRESETS["stacking"])
    with tempfile.TemporaryDirectory() as folder:
        ann = Seated(party, Path(folder), "Ann", size=(124, 38))
        bo, cleo, dev = (party.guest(name) for name in ("Bo", "Cleo", "Dev"))
        hands = "10H 7S JC KD QH", "7H 8C 9C 10C QC", "7C AS KS 9S QS", "7D 8D 9D 10D QD"
        party.deal(*hands, top="9H")
        ann.play("10H")
        bo.play("7H")
        cleo.play("7C")
        bo.send(requests.Say("no mercy"))
        dev.play("7D")
        cleo.send(requests.React("haha"))
        party.wait(2)
        return svg(ann.frame().rows())


if __name__ == "__main__":
    PICTURE.write_text(picture(), "utf-8", newline="\n")
