"""A table's running score, and when it makes a winner. Each function returns a new `Match`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from maumau_protocol.rules import Rules
from maumau_protocol.text import name_key
from maumau_protocol.views import Result, Settings, SheetLine

from ..awards import feats_in
from ..game.round import Round
from ..saved_format import Match, Player, RoundScore, SavedSeat, Tally

LEAVERS_REMEMBERED = 100
SHEET_LINES = 20


def has_limit(settings: Settings) -> bool:
    return bool(settings.match_rounds or settings.match_points)


def is_live(match: Match, settings: Settings) -> bool:
    """Whether it has begun, and somebody has yet to win it."""
    return has_limit(settings) and match.played > 0 and not match.winners


def knocks_out(settings: Settings) -> bool:
    return settings.match_points > 0 and settings.rules.at_limit == "out"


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
    settings: Settings,
    seats: Sequence[SavedSeat],
    result: Result,
    excused: Collection[int] = (),
) -> Match:
    """With the round on its score sheet. An `excused` seat neither wins nor collects."""
    rules, limit, names = settings.rules, settings.match_points, tuple(s.name for s in seats)
    before, points, bonus = tallies(match, names), result.points, 0
    winner = None if result.winner in excused else result.winner
    if rules.score == "collect":
        collected = sum(result.points) + result.bonus
        points = tuple(collected if n == winner else 0 for n in range(len(seats)))
    elif winner is not None:
        bonus = min(result.bonus, before[winner].points)
    after, reset = [], []
    for n, (seat, tally) in enumerate(zip(seats, before, strict=True)):
        total = tally.points + points[n] - (bonus if n == winner else 0)
        if rules.exact_limit_resets and points[n] and total == limit:
            total = 0
            reset.append(seat.name)
        owner = seat.player if seat.token_hash or seat.bot else None
        out = knocks_out(settings) and total >= limit
        after.append(Tally(seat.name, tally.wins + (n == winner), total, owner, out))
    match = replace(_with(match, after), played=match.played + 1)
    line = SheetLine(match.played, names[result.winner], points, names, "", bonus, tuple(reset))
    return with_line(match, line)


def with_line(match: Match, line: SheetLine) -> Match:
    """A line of the score sheet names its players only where they change, to keep updates small."""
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


def ranking(match: Match, names: Iterable[str], rules: Rules) -> list[Tally]:
    """Best first. Ties keep their order."""
    return sorted(tallies(match, names), key=lambda t: rules.rank_key(t.wins, t.points))


def has_run_out(match: Match, settings: Settings, names: Collection[str]) -> bool:
    if 0 < settings.match_rounds <= match.played:
        return True
    if knocks_out(settings):
        return len(still_in(match, names)) < 2
    return any(0 < settings.match_points <= tally.points for tally in tallies(match, names))


def ended(match: Match, names: Collection[str], rules: Rules) -> Match:
    ranked = ranking(match, still_in(match, names) or names, rules)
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
            replace(
                line,
                winner=label(line.winner),
                players=tuple(map(label, line.players)),
                reset=tuple(map(label, line.reset)),
            )
            for line in match.sheet
        ),
    )


def round_scores(
    round: Round, seats: Sequence[SavedSeat], points: Sequence[int], excused: Collection[int]
) -> tuple[RoundScore, ...]:
    """For the leaderboards. A round that a stand-in loses for a removed player is not theirs."""
    feats = feats_in(round)
    return tuple(
        RoundScore(seat, n == round.winner, points[n], feats[n])
        for n, seat in enumerate(seats)
        if n not in excused and (n == round.winner or not seat.removed)
    )
