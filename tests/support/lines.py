"""Line mode without a terminal, as a guest at a party."""

from maumau_client.line_mode.commands import Commands
from maumau_client.start.options import StartOptions
from maumau_client.state.session import Session
from maumau_client.storage.saved_games import Games
from maumau_client.text.words import Words
from tests.support.party import Guest
from tests.support.screens import knows_every_game, profile_of


class Listener(Guest):
    def __init__(
        self, party, folder, name="Ann", language="en", options=None, newcomer=False, **guest
    ):
        super().__init__(party, name, **guest)
        words, profile = Words(language, spoken=True), profile_of(folder, newcomer)
        self.session = Session(
            self.link, options or StartOptions(), lambda: party.now, Games(folder, words)
        )
        self.model, self.said = self.session.model, []
        self.commands = Commands(self.session, profile, words, self.said.extend)
        if not newcomer:
            knows_every_game(self.commands)
        self.on_message = self.commands.receive
        party.guests.append(self)
        self.connect()

    @property
    def text(self):
        return "\n".join(self.said)

    def type(self, *lines):
        """Returns what was said since the first."""
        self.said.clear()
        for line in lines:
            self.commands.run(line)
            self.party.flush()
        return self.text
