"""The screens of the actions that have no `run`. They load when the first is opened."""

from collections.abc import Callable

from ..tui.layer import Layer
from .base import Ui
from .leaderboard import LeaderboardScreen
from .options import OptionsForm
from .organiser import OrganiserScreen
from .players import PlayersDialog
from .replays import FinishedRounds, ReplayScreen
from .rule_forms import RulesForm, TournamentForm
from .score_sheet import ScoreSheet
from .tournament import TournamentScreen

VIEWS: dict[str, Callable[[Ui], Layer]] = {
    "players": PlayersDialog,
    "sheet": ScoreSheet,
    "replay": ReplayScreen,
    "scores": LeaderboardScreen,
    "replays": FinishedRounds,
    "rules": RulesForm,
    "tournament": TournamentScreen,
    "open_tournament": TournamentForm,
    "organise": OrganiserScreen,
    "options": OptionsForm,
}
