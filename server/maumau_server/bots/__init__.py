"""Bots: a seat's sight in, an action out."""

import random
from collections.abc import Callable

from ..game.actions import Action
from ..views import Sight
from .yardsticks import choose_casual, choose_random

Bot = Callable[[Sight, random.Random], Action]

BOTS: dict[str, Bot] = {"random": choose_random, "casual": choose_casual}
