"""A table's running score, and when it makes a winner. Each function returns a new `Match`."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from maumau_protocol.rules import Rules
from maumau_protocol.text import name_key
from maumau_protocol.views import Result, Settings, SheetLine

from ..places import with_places
from ..saved_format import Match, Player, SavedSeat, Tally

LEAVERS_REMEMBERED = 100
SHEET_LINES = 20


def is_live(match: Match, settings: Settings) -> bool:
    """Whether a match has begun, and nobody has won it yet."""
    return settings.is_match and match.played > 0 and not match.winners


def tallies(match: Match, names: Iterable[str]) -> list[Tally]:
    by_name = {tally.name: tally for tally in match.tallies}
    return [by_name.get(name) or Tally(name) for name in names]


def _with(match: Match, changed: Sequence[Tally]) -> Match:
    """Store the changed tallies. They go last, so that the earliest leavers are forgotten first."""
    names = {tally.name for tally in changed}
    others = [tally for tally in match.tallies if tally.name not in names]
    return replace(match, tallies=(*others[-LEAVERS_REMEMBERED:], *changed))


def scored(match: Match, settings: Settings, seats: Sequence[SavedSeat], result: Result) -> Match:
    """The match with this round added to its totals and its score sheet."""
    rules, limit, names = settings.rules, settings.match_points, tuple(s.name for s in seats)
    before, points, bonus, winner = tallies(match, names), result.points, 0, result.winner
    if rules.score == "collect":
        collected = sum(result.points) + result.bonus
        points = tuple(collected if n == winner else 0 for n in range(len(seats)))
    else:
        bonus = min(result.bonus, before[winner].points)
    after, reset = [], []
    for n, (seat, tally) in enumerate(zip(seats, before, strict=True)):
        total = tally.points + points[n] - (bonus if n == winner else 0)
        if rules.exact_limit_resets and points[n] and total == limit:
            total = 0
            reset.append(seat.name)
        owner = seat.player if seat.token_hash or seat.bot else None
        tally = Tally(seat.name, tally.wins + (n == winner), total, owner)
        if settings.eliminates and total >= limit:
            tally = replace(tally, out=True, out_after=match.played + 1)
        after.append(tally)
    match = replace(_with(match, after), played=match.played + 1)
    line = SheetLine(match.played, names[result.winner], points, names, "", bonus, tuple(reset))
    return with_line(match, line)


def with_line(match: Match, line: SheetLine) -> Match:
    """Add a line to the score sheet.

    It names its players only if they have changed, which keeps updates small.
    """
    lines = list(match.sheet)
    if line.players == next((old.players for old in reversed(lines) if old.players), ()):
        line = replace(line, players=())
    if len(lines) == SHEET_LINES:
        lines[:2] = [replace(lines[1], players=lines[1].players or lines[0].players)]
    return replace(match, sheet=(*lines, line))


def handicapped(
    match: Match, rules: Rules, names: Sequence[str], last_players: Collection[str]
) -> tuple[Match, list[Tally]]:
    """Whoever missed a round starts level with the worst who play on, so missing it never pays.

    Also returns the tallies that this has changed.
    """
    stayed = set(names) & set(last_players)
    totals = [tally.points for tally in tallies(match, stayed)] or [0]
    late = tallies(match, (name for name in names if name not in stayed))
    if rules.score == "collect":  # Missing a round brings nothing, so a returner keeps their total.
        worst, late = min(totals), [tally for tally in late if tally not in match.tallies]
    else:
        worst = max(totals)
    raised = {t.name: replace(t, points=worst) for t in late if t.points < worst}
    kept = [tally for tally in match.tallies if tally.name not in raised]
    return replace(match, tallies=(*kept, *raised.values())), list(raised.values())


def still_in(match: Match, names: Iterable[str]) -> list[str]:
    return [tally.name for tally in tallies(match, names) if not tally.out]


def places(match: Match, names: Iterable[str], rules: Rules) -> dict[str, int]:
    """The one order of a match, best first.

    Those who are still in go by the score. After them come those who are out, by how long they
    lasted. If nobody is still in, the last to go out go by the score. Equals share a place, and
    are listed in the order of `names`.
    """
    players = tallies(match, names)
    lasted = {tally.name: tally.out_after if tally.out else math.inf for tally in players}
    longest = max(lasted.values(), default=0)

    def order(tally: Tally) -> tuple[float, ...]:
        by_score = rules.rank_key(tally.wins, tally.points) if lasted[tally.name] == longest else ()
        return -lasted[tally.name], *by_score

    return {tally.name: place for place, tally in with_places(players, order)}


def has_run_out(match: Match, settings: Settings, names: Collection[str]) -> bool:
    if 0 < settings.match_rounds <= match.played:
        return True
    if settings.eliminates:
        return len(still_in(match, names)) < 2
    return any(0 < settings.match_points <= tally.points for tally in tallies(match, names))


def ended(match: Match, names: Collection[str], rules: Rules) -> Match:
    """End the match and store its places, so that they stay as they are when someone leaves."""
    final = places(match, names, rules)
    placed = [replace(tally, place=final[tally.name]) for tally in tallies(match, final)]
    return replace(_with(match, placed), winners=tuple(t.name for t in placed if t.place == 1))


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
            replace(
                line,
                winner=label(line.winner),
                players=tuple(map(label, line.players)),
                reset=tuple(map(label, line.reset)),
            )
            for line in match.sheet
        ),
    )
