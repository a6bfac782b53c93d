"""Line mode without a terminal, as a guest at a party."""

from maumau_client.line_mode.commands import Commands
from maumau_client.line_mode.narrator import Narrator
from maumau_client.profile import Profile
from maumau_client.saved_games import Games
from maumau_client.session import Session
from maumau_client.start_options import StartOptions
from maumau_client.text.words import Words
from tests.support.party import Guest


class Listener(Guest):
    def __init__(self, party, folder, name="Ann", language="en", **guest):
        super().__init__(party, name, **guest)
        words, profile = Words(language, spoken=True), Profile(folder)
        self.session = Session(self.link, StartOptions(), lambda: party.now, Games(folder, words))
        self.model, self.said = self.session.model, []
        self.narrator = Narrator(self.session, profile, words)
        self.commands = Commands(self.session, self.narrator, profile, words)
        self.on_message = self._narrate
        party.guests.append(self)
        self.connect()

    def _narrate(self, message):
        self.said += self.narrator.narrate(message, self.session.take(message))
        self.said += self.commands.received(message)

    @property
    def text(self):
        return "\n".join(self.said)

    def type(self, *lines):
        """Returns what was said since the first."""
        self.said.clear()
        for line in lines:
            self.said += self.commands.run(line)
            self.party.flush()
        return self.text
