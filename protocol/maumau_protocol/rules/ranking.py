"""Who leads a match. The server names the winners by it, and clients list the players."""

from . import Rules


def rank_key(rules: Rules, wins: int, points: int) -> tuple[int, int]:
    """Sorts the players best first."""
    return rules.rank_key(wins, points)
