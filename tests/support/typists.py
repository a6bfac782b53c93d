"""The full screen, fed with a terminal's bytes."""

from maumau_client.tui.inputs import Inputs
from maumau_client.tui.keyboard import Keyboard
from maumau_protocol import events
from tests.support.party import Party


class Typist:
    """Ann, on turn, with J♣ chosen."""

    def __init__(self, sit, pipe, **options):
        self.party = Party()
        self.ann, self.bo = sit(self.party, **options), self.party.guest("Bo")
        self.party.deal("7H 10S JC 9D KC", "7C 8C 9C 10C QC", pile="8S 8D AD KD")
        self._pipe, self._keyboard, self._inputs = pipe, Keyboard(pipe), Inputs(self.ann.ui)

    def send(self, *pieces):
        """Each piece is one read. Silence follows the last."""
        self.ann.lines()
        for piece in pieces:
            self._pipe.send_text(piece)
            self._inputs.take(self._keyboard.read_keys())
        self._inputs.take(self._keyboard.flush_keys())
        self._inputs.end_burst()
        self.party.flush()
        return self.ann.screen

    def type(self, *keys):
        return [self.send(key) for key in keys][-1]

    @property
    def moved(self):
        return bool(self.bo.saw(events.Played | events.Drew))

    @property
    def said(self):
        return [said.text for said in self.bo.saw(events.Said)]
