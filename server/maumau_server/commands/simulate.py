"""`simulate`: bots against each other, on all cores."""

import argparse
import json
import math
import multiprocessing
import os
import random
import secrets
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeVar

from maumau_protocol.events import Stopped
from maumau_protocol.rules import Rules

from ..bots import BOTS
from ..game.dealing import can_deal, fresh_round
from ..game.ruleset import Action
from ..game.views import bot_view
from . import InputError
from .rules import settings_from

T = TypeVar("T")

_Z = 1.96


def play_round(rules: Rules, bots: Sequence[str], seed: int, number: int) -> tuple[int, bool]:
    """The winning seat, and whether the round had to be stopped.

    Each round is seeded by itself, so the number of cores changes nothing.
    """
    rng = random.Random(f"bots {seed} {number}")
    seats = len(bots)
    round = fresh_round(rules, seats, number % seats, random.Random(f"deal {seed} {number}"))
    assert round, "`run` has checked that these rules can be dealt"
    while round.winner is None:
        round.apply(BOTS[bots[round.turn]](bot_view(round), rng))
        if round.is_endless():
            round.apply(Action(round.turn, "stop"))
    return round.winner, round.stopped and round.history[-2] == Stopped()


def interval(wins: int, rounds: int) -> tuple[float, float]:
    """Wilson's 95% interval, which also holds for few rounds."""
    share, pull = wins / rounds, _Z**2 / rounds
    spread = _Z * math.sqrt(share * (1 - share) / rounds + pull / (4 * rounds))
    low, high = ((share + pull / 2 + sign * spread) / (1 + pull) for sign in (-1, 1))
    return max(0, low), min(1, high)


def _serve_parent() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _with_progress(winners: Iterator[T], rounds: int) -> Iterator[T]:
    step = max(1, rounds // 200)
    for done, winner in enumerate(winners, 1):
        if done % step == 0:
            bar = "#" * (30 * done // rounds)
            print(f"\r[{bar:-<30}] {done}/{rounds}", end="", file=sys.stderr, flush=True)
        yield winner
    print("\r" + " " * (34 + 2 * len(str(rounds))), end="\r", file=sys.stderr, flush=True)


def run(args: argparse.Namespace) -> int:
    rules, bots, rounds = settings_from(args).rules, args.bots, args.rounds
    if not can_deal(rules, len(bots)):
        raise InputError(f"decks = {rules.decks} has too few cards to deal to {len(bots)} bots.")
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    batch = 1 if "hard" in bots else max(1, min(200, rounds // 50))
    with multiprocessing.Pool(initializer=_serve_parent) as pool:
        winners = pool.imap_unordered(partial(play_round, rules, bots, seed), range(rounds), batch)
        ends = Counter(_with_progress(winners, rounds) if sys.stderr.isatty() else winners)
    wins = [ends[seat, False] + ends[seat, True] for seat in range(len(bots))]
    if stopped := sum(ends[seat, True] for seat in range(len(bots))):
        print(f"{stopped} rounds found no end, and went to the fewest cards.", file=sys.stderr)
    if args.json:
        seats = [{"bot": bot, "wins": wins[seat]} for seat, bot in enumerate(bots)]
        print(json.dumps({"rounds": rounds, "seats": seats}))
        return 0
    print(f"{rounds} rounds, {rules.name or rules.preset() or 'house'} rules, seed {seed}")
    print("seat  bot       wins   share  95% interval")
    for seat, bot in enumerate(bots):
        low, high = interval(wins[seat], rounds)
        print(f"{seat + 1:4}  {bot:6} {wins[seat]:7}  {wins[seat] / rounds:6.1%}", end="  ")
        print(f"{low:.1%} to {high:.1%}")
    return 0
