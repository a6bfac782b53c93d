"""House rules in players' words."""

from maumau_protocol.rules import EFFECTS, Rules, RulesError, RuleValue
from maumau_protocol.views import Settings

from ..words import Words


def preset(words: Words, rules: Rules) -> str:
    return words.form("preset", rules.preset())


def _ranks(rules: Rules) -> dict[str, str]:
    return {effect: getattr(rules, f"{effect}_rank") for effect in EFFECTS}


def differences(words: Words, rules: Rules) -> list[str]:
    """Such as "7s stack"."""
    ranks = {
        effect: words(f"role.{effect}") if rank == "none" else words.form("many", rank, rank=rank)
        for effect, rank in _ranks(rules).items()
    }
    changes = rules.changes().items()
    return [words.form(f"says.{name}", value, value=value, **ranks) for name, value in changes]


def match_length(words: Words, rounds: int, points: int) -> str:
    limits = [words.form("match.rounds", rounds, count=rounds)] if rounds else []
    if points:
        limits.append(words("match.points", count=points))
    return ", ".join(limits) or words("match.open")


def turn_time(words: Words, seconds: float) -> str:
    return words.form("rules.turn", f"{seconds:g}", seconds=seconds)


def summary(words: Words, settings: Settings) -> str:
    title = words("rules.summary", preset=preset(words, settings.rules))
    if changes := differences(words, settings.rules):
        title += f" ({', '.join(changes)})"
    length = match_length(words, settings.match_rounds, settings.match_points)
    return f"{title}; {turn_time(words, settings.turn_seconds)}; {length}."


def explain(words: Words, rules: Rules) -> list[str]:
    """All that a newcomer needs to know."""
    lines = [words("rules.basics")]
    for effect, rank in _ranks(rules).items():
        if rank != "none":
            cards = words.cards(rules.draw_count)
            lines.append(words(f"rules.{effect}", rank=words.rank(rank), cards=cards))
    if rules.call != "off":
        lines.append(words("rules.call", cards=words.cards(rules.call_penalty)))
    lines.append(words("rules.points"))
    if changes := differences(words, rules):
        lines.append(words("rules.differences", changes=", ".join(changes)))
    return lines


def value(words: Words, name: str, held: RuleValue) -> str:
    if name.endswith("_rank"):
        return words.rank(str(held))
    return words.form("value", held, value=held)


def impossible(words: Words, rules: Rules) -> str | None:
    try:
        rules.check()
    except RulesError as error:
        labels = [words(f"rule.{name}") for name in error.names]
        return words(f"impossible.{error.code}", first=labels[0], second=labels[-1])
    return None
