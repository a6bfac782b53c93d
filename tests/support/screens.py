"""The full-screen client without a terminal, as a guest at a party."""

from maumau_client.fullscreen.controller import Controller
from maumau_client.start.options import StartOptions
from maumau_client.state.session import Session
from maumau_client.storage.profile import Profile
from maumau_client.storage.saved_games import Games
from maumau_client.text.words import Words
from tests.support.party import Guest
from tests.support.picking import pick


def profile_of(folder, newcomer):
    profile = Profile(folder)
    if not newcomer:
        profile.remember(tips=False)
    return profile


def knows_every_game(mode):
    mode.teacher.introduction = lambda model: None


class Seated(Guest):
    def __init__(
        self,
        party,
        folder,
        name,
        language="en",
        ascii=False,
        size=(80, 24),
        newcomer=False,
        **options,
    ):
        options = StartOptions(**options)
        super().__init__(party, name, options.join())
        self.size, self.bells, self.exits = size, [], []
        words = Words(language, ascii)
        self._key_time = 0
        self.ui = Controller(
            profile_of(folder, newcomer),
            words,
            ring=lambda: self.bells.append(1),
            exit=self.exits.append,
            key_clock=lambda: self._key_time,
        )
        if not newcomer:
            knows_every_game(self.ui)
        self.ui.begin(Session(self.link, options, lambda: party.now, Games(folder, words)))
        self.model, self.on_message = self.ui.session.model, self.ui.receive
        party.guests.append(self)
        self.connect()

    def frame(self):
        return self.ui.frame(*self.size)

    def lines(self):
        rows = self.frame().rows(self.ui.words.ascii)
        return ["".join(text for _, text in row) for row in rows]

    @property
    def screen(self):
        return "\n".join(self.lines())

    def press(self, *keys, gap=1):
        """With `gap` seconds between them. Returns the screen after the last."""
        self._key_time += 1
        for key in keys:
            self._key_time += gap
            self.lines()
            self.ui.press(key)
            self.party.flush()
        return self.screen

    def click(self, text):
        y, line = [(y, line) for y, line in enumerate(self.lines()) if text in line][-1]
        self.ui.click(line.index(text), y)
        self.party.flush()
        return self.screen

    def choose(self, *labels):
        """An action from the menu, or from under a heading, with arrows, Tab and Enter alone."""
        self.press("tab")
        return [pick(self, label, "enter") for label in labels][-1]
