"""A table's running score, and when it makes a winner. Each function returns a new `Match`."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from maumau_protocol.events import Drew
from maumau_protocol.rules import Rules
from maumau_protocol.rules.ranking import rank_key
from maumau_protocol.text import name_key
from maumau_protocol.views import Settings, SheetLine

from ..game.round import Round
from ..saved_format import Match, Player, RoundScore, SavedSeat, Tally

LEAVERS_REMEMBERED = 100
SHEET_LINES = 20


def has_limit(settings: Settings) -> bool:
    return bool(settings.match_rounds or settings.match_points)


def is_live(match: Match, settings: Settings) -> bool:
    """Whether it has begun, and somebody has yet to win it."""
    return has_limit(settings) and match.played > 0 and not match.winners


def terms(settings: Settings) -> tuple[object, ...]:
    """What decides a match. Other terms make it another match."""
    return settings.match_rounds, settings.match_points, settings.rules.rank_by


def tallies(match: Match, names: Iterable[str]) -> list[Tally]:
    by_name = {tally.name: tally for tally in match.tallies}
    return [by_name.get(name) or Tally(name) for name in names]


def _with(match: Match, changed: Sequence[Tally]) -> Match:
    """The changed tallies go last, so that those who left longest ago are forgotten first."""
    names = {tally.name for tally in changed}
    others = [tally for tally in match.tallies if tally.name not in names]
    return replace(match, tallies=(*others[-LEAVERS_REMEMBERED:], *changed))


def scored(
    match: Match,
    seats: Sequence[SavedSeat],
    winner: int,
    points: Sequence[int],
    excused: Collection[int] = (),
) -> Match:
    won = None if winner in excused else winner
    names = tuple(seat.name for seat in seats)
    after = [
        Tally(t.name, t.wins + (n == won), t.points + points[n], Player(t.name, s.token_hash))
        for n, (s, t) in enumerate(zip(seats, tallies(match, names), strict=True))
    ]
    match = replace(_with(match, after), played=match.played + 1)
    return with_line(match, SheetLine(match.played, names[winner], tuple(points), names))


def with_line(match: Match, line: SheetLine) -> Match:
    """A line of the score sheet names its players only where they change, to keep updates small."""
    lines = list(match.sheet)
    if line.players == next((old.players for old in reversed(lines) if old.players), ()):
        line = replace(line, players=())
    if len(lines) == SHEET_LINES:
        lines[:2] = [replace(lines[1], players=lines[1].players or lines[0].players)]
    return replace(match, sheet=(*lines, line))


def handicapped(
    match: Match, names: Sequence[str], last_players: Collection[str]
) -> tuple[Match, list[Tally]]:
    """Whoever missed a round starts level with the worst who play on, so missing it never pays.

    Also returns the tallies that this has changed.
    """
    stayed = set(names) & set(last_players)
    worst = max((tally.points for tally in tallies(match, stayed)), default=0)
    late = tallies(match, (name for name in names if name not in stayed))
    raised = [replace(tally, points=worst) for tally in late if tally.points < worst]
    kept = [tally for tally in match.tallies if tally.name not in {t.name for t in raised}]
    return replace(match, tallies=(*kept, *raised)), raised


def ranking(match: Match, names: Iterable[str], rules: Rules) -> list[Tally]:
    """Best first. Ties keep their order."""
    return sorted(tallies(match, names), key=lambda t: rank_key(rules, t.wins, t.points))


def has_run_out(match: Match, settings: Settings, names: Iterable[str]) -> bool:
    limit = settings.match_points
    return 0 < settings.match_rounds <= match.played or (
        limit > 0 and any(tally.points >= limit for tally in tallies(match, names))
    )


def ended(match: Match, names: Iterable[str], rules: Rules) -> Match:
    ranked = ranking(match, names, rules)
    best = [t.name for t in ranked if (t.points, t.wins) == (ranked[0].points, ranked[0].wins)]
    return replace(match, winners=tuple(best))


def relabelling(match: Match, player: Player) -> dict[str, str]:
    """The names to change when this player sits down, so that each score stays with its owner.

    An earlier Ann becomes "Ann (2)", and is Ann again when she returns.
    """
    key, labels = name_key(player.name), {}
    for tally in match.tallies:
        owner = tally.owner or Player(tally.name, player.token_hash)
        if (name_key(owner.name), owner.token_hash) == (key, player.token_hash):
            labels[tally.name] = player.name
        elif name_key(tally.name) == key:
            taken = {name_key(other.name) for other in match.tallies}
            free = (f"{tally.name} ({n})" for n in count(2))
            labels[tally.name] = next(label for label in free if name_key(label) not in taken)
    return {old: new for old, new in labels.items() if old != new}


def relabelled(match: Match, labels: dict[str, str]) -> Match:
    def label(name: str) -> str:
        return labels.get(name, name)

    return Match(
        match.played,
        tuple(replace(tally, name=label(tally.name)) for tally in match.tallies),
        tuple(map(label, match.winners)),
        tuple(
            replace(line, winner=label(line.winner), players=tuple(map(label, line.players)))
            for line in match.sheet
        ),
    )


def round_scores(
    round: Round, seats: Sequence[SavedSeat], points: Sequence[int], excused: Collection[int]
) -> tuple[RoundScore, ...]:
    """For the leaderboards. A round that a stand-in loses for a removed player is not theirs."""
    missed = Counter(
        event.seat
        for event in round.history
        if isinstance(event, Drew) and event.why == "missed_call"
    )
    return tuple(
        RoundScore(seat, n == round.winner, points[n], missed[n])
        for n, seat in enumerate(seats)
        if n not in excused and (n == round.winner or not seat.removed)
    )
