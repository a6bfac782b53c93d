"""The share of rounds that a bot wins against `casual` ones, for each preset.

    python -m tests.bench.bots LEVEL ROUNDS [PRESET...] [--effort SHARE]

The rounds are those of `maumau-server simulate` with the same seed.
"""

import argparse
import multiprocessing
from functools import partial

from maumau_protocol import PRESETS
from maumau_server.bots import BOTS, search
from maumau_server.commands.simulate import interval, play_round

SEED = 20261225


def limit_effort(share):
    search.EFFORT = int(share * search.EFFORT)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("level", choices=BOTS)
    parser.add_argument("rounds", type=int)
    parser.add_argument("presets", nargs="*", default=list(PRESETS))
    parser.add_argument("--effort", type=float, default=1, help="of hard's usual thinking")
    args = parser.parse_args()
    with multiprocessing.Pool(initializer=limit_effort, initargs=[args.effort]) as pool:
        for name in args.presets:
            cells = []
            for rivals in 1, 3:
                play = partial(play_round, PRESETS[name], [args.level, *["casual"] * rivals], SEED)
                wins = sum(winner == 0 for winner, _ in pool.map(play, range(args.rounds), 10))
                low, high = interval(wins, args.rounds)
                cells.append(f"{wins / args.rounds:.1%} ({100 * low:.1f} to {100 * high:.1f})")
            print(f"{name:14}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
