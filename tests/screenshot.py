"""Draws the manual's pictures from the real screens: `python -m tests.screenshot`."""

import tempfile
from pathlib import Path

from maumau_protocol import requests
from tests.support.party import Party
from tests.support.screens import Seated
from tests.support.source import ROOT
from tests.support.svg import film, svg

DOCS = ROOT / "docs"
HANDS = "10H 7S JC KD QH", "7H 8C 9C 10C QC", "7C AS KS 8S QS", "7D 8D 9D 10D QD"


def pictures():
    """Each picture's path, and its SVG. They follow one party from its start to its end."""
    party, found = Party(seed=4), {}

    def take(name, guest):
        found[DOCS / f"{name}.svg"] = svg(guest.frame().rows())

    with tempfile.TemporaryDirectory() as folder:
        ann = Seated(party, Path(folder), "Ann", size=(80, 20), serve=True)
        wall = Seated(party, Path(folder), "Wall", size=(124, 38), wall=True)
        bo, cleo, dev = (party.guest(name) for name in ("Bo", "Cleo", "Dev"))
        party.order("organiser Ann")
        take("pictures/arriving", ann)
        ann.size = 80, 17
        ann.press("r", "enter", "down", "enter")
        take("pictures/rules", ann)
        ann.press("y")

        # Three 7s go round the table, and Ann holds the fourth.
        ann.size = 124, 38
        party.deal(*HANDS, top="9H", pile="9S")
        ann.play("10H")
        bo.play("7H")
        cleo.play("7C")
        bo.send(requests.Say("no mercy"))
        dev.play("7D")
        cleo.send(requests.React("haha"))
        party.wait(2)
        frames = [(ann.frame().rows(), 3)]

        def shoot(seconds):
            """A card on its way, and then the table at rest."""
            party.wait(0.15)
            frames.append((ann.frame().rows(), 0.2))
            party.wait(0.85)
            frames.append((ann.frame().rows(), seconds))

        ann.press("enter")
        shoot(1.6)
        bo.draw()
        shoot(1.4)
        for guest, card in (bo, "9S"), (cleo, "AS"), (cleo, "KS"):
            assert guest.play(card) is None
            shoot(1.1)
        found[DOCS / "table.svg"] = film(frames)

        ann.size = 80, 24
        party.finish_round()
        party.wait(6)
        take("pictures/result", ann)
        ann.press("a")
        take("pictures/organising", ann)
        ann.press("escape")
        for _ in range(4):
            ann.send(requests.Start())
            party.finish_round()
        party.wait(20)
        ann.send(requests.Start())
        party.wait(1)
        take("pictures/wall", wall)
        party.finish_round()
        party.order("end")
        party.wait(20)
        take("pictures/podium", wall)
    return found


if __name__ == "__main__":
    for path, picture in pictures().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(picture, "utf-8", newline="\n")
