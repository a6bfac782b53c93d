"""The screen that each action opens. Most are imported only then, for a quicker start."""

from ..state.plays import questions
from .base import Ui
from .menu import open_menu
from .picker import finish_play


class ScreenViews:
    def __init__(self, ui: Ui) -> None:
        self._ui = ui

    def play(self, typed: str) -> None:
        choice, model = self._ui.session.choice, self._ui.session.model
        draft = choice.draft()
        finish_play(self._ui, draft, questions(model, draft, choice.note_on_set()))

    def talk(self) -> None:
        self._ui.open_chat()

    def host_menu(self) -> None:
        if self._ui.session.model.is_organiser and not self._ui.session.options.solo:
            self.organiser()
        else:
            open_menu(self._ui.main_screen(), "host")

    def help(self, typed: str) -> None:
        from .help import HelpScreen

        self._ui.open(HelpScreen(self._ui, self._ui.keys_of(self._ui.main_screen())))

    def players(self) -> None:
        from .players import PlayersDialog

        self._ui.open(PlayersDialog(self._ui))

    def score_sheet(self) -> None:
        from .score_sheet import ScoreSheet

        self._ui.open(ScoreSheet(self._ui))

    def leaderboard(self, typed: str) -> None:
        from .leaderboard import LeaderboardScreen

        self._ui.open(LeaderboardScreen(self._ui))

    def last_replay(self, typed: str) -> None:
        from .replays import ReplayScreen

        self._ui.open(ReplayScreen(self._ui))

    def replays(self, typed: str) -> None:
        from .replays import FinishedRounds

        self._ui.open(FinishedRounds(self._ui))

    def rules(self, typed: str) -> None:
        from .rule_forms import RulesForm

        self._ui.open(RulesForm(self._ui))

    def tournament(self) -> None:
        from .tournament import TournamentScreen

        self._ui.open(TournamentScreen(self._ui))

    def open_tournament(self, typed: str) -> None:
        from .rule_forms import TournamentForm

        self._ui.open(TournamentForm(self._ui))

    def organiser(self) -> None:
        from .organiser import OrganiserMenu

        self._ui.open(OrganiserMenu(self._ui))

    def options(self, typed: str) -> None:
        from .options import OptionsForm

        self._ui.open(OptionsForm(self._ui))
