"""Bots: a seat's view in, an action out."""

import random
from collections.abc import Callable

from ..game.ruleset import Action
from ..game.views import BotView
from .baselines import choose_casual, choose_random
from .normal import choose_normal
from .search import choose_hard

BOTS: dict[str, Callable[[BotView, random.Random], Action]] = {
    "random": choose_random,
    "casual": choose_casual,
    "normal": choose_normal,
    "hard": choose_hard,
}
STAND_IN = "normal"  # The level that moves in place of a person.
SEARCHING = "hard"  # Too slow for the event loop: see `workers`.
