"""Bots: a seat's sight in, an action out."""

import random
from collections.abc import Callable

from ..game.actions import Action
from ..views import Sight
from .search import choose_hard
from .thumb import choose_normal
from .yardsticks import choose_casual, choose_random

BOTS: dict[str, Callable[[Sight, random.Random], Action]] = {
    "random": choose_random,
    "casual": choose_casual,
    "normal": choose_normal,
    "hard": choose_hard,
}
STAND_IN = "normal"
THINKER = "hard"  # Too slow for the event loop: see `thinkers`.
