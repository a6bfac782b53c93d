"""A game's rules in players' words."""

from collections.abc import Iterable, Iterator

from maumau_protocol.cards import JOKER, RANKS, Card
from maumau_protocol.rules import ABOUT, CLASSIC, TEXT_RULES, Rules, RulesError, RuleValue
from maumau_protocol.rules.card_table import (
    SELECTORS,
    CardEffect,
    cards_of,
    default_effect,
    selectors_for,
)
from maumau_protocol.rules.rule_editing import card_groups
from maumau_protocol.views import Settings

from .words import Words

# A form's headings, each the text "topic.NAME", with their rules.
_TOPICS = {
    "cards": ("hand_size", "hand_size_for_two", "pack", "jokers", "decks", "faces"),
    "turn": ("together", "must_play", "draw_until_fits", "play_drawn_card", "after_draw"),
    "penalties": ("play_after_penalty", "answer_must_match", "skips_add"),
    "call": ("call", "call_penalty", "call_word", "last_call", "last_call_word"),
    "round": ("plain_first_card", "first_card_acts", "refill", "play_on", "next_dealer"),
    "match": ("rank_by", "score", "at_limit", "exact_limit_resets"),
}
_TOLD_IF_CHANGED = (
    *("plain_first_card", "first_card_acts", "together", "must_play", "draw_until_fits"),
    *("refill", "answer_must_match", "skips_add"),
)


def topics(words: Words) -> dict[str, list[str]]:
    """The rules that players edit, which are those with a label, by topic."""
    found: dict[str, list[str]] = {topic: [] for topic in (*_TOPICS, "other")}
    topic_of = {name: topic for topic, names in _TOPICS.items() for name in names}
    for name in topic_of | ABOUT:
        if name in ABOUT and words.has(f"rule.{name}"):
            found[topic_of.get(name, "other")].append(name)
    return found


def preset(words: Words, rules: Rules) -> str:
    """The game's name."""
    return rules.name or words.form("preset", rules.preset())


# Cards


def selector(words: Words, chosen: str) -> str:
    """Such as "Jack", "red 9" or "K♠"."""
    if chosen == "joker":
        return words("selector.joker")
    if chosen in RANKS:
        return words.rank(chosen)
    colour, _, rank = chosen.rpartition(" ")
    if not colour:
        return words.card(chosen)
    if words.faces != "french":  # Only those suits come in two colours.
        return "/".join(map(words.card, sorted(cards_of(chosen))))
    return words(f"selector.{colour}", rank=words.rank(rank))


def selectors(words: Words, chosen: Iterable[str]) -> str:
    return ", ".join(selector(words, each) for each in chosen if each in SELECTORS)


def _any_of(words: Words, cards: Iterable[Card]) -> str:
    return words.either([selector(words, each) for each in selectors_for(cards)])


def has_debt(effect: CardEffect) -> bool:
    """Whether it leaves the next player something that a card could answer."""
    return effect.skip or (effect.draw > 0 and effect.target == "next")


def _actions(words: Words, effect: CardEffect) -> Iterator[str]:
    if effect.on != "match":
        yield words.form("effect.on", effect.on)
    if effect.draw:
        yield words.form("effect.draw", effect.target, cards=words.cards(effect.draw))
    for key in ("skip", "reverse", "wish", "demand"):
        if getattr(effect, key):
            yield words(f"effect.{key}")
    if effect.has("hands"):
        yield words.form("effect.hands", effect.hands)
    if effect.again != "no":
        yield words.form("effect.again", effect.again)
    if effect.next != "match" and not effect.wish:
        yield words.form("effect.next", effect.next)
    for key in ("stack", "cancel") if has_debt(effect) else ():
        if answers := getattr(effect, key):
            yield words(f"effect.{key}", cards=_any_of(words, answers))
    if not effect.wins:
        yield words("effect.cannot_win")
    elif effect.doubles:
        yield words("effect.doubles")
    if effect.wins and effect.bonus:
        yield words("effect.bonus", count=effect.bonus)


def _has_own_points(effect: CardEffect, cards: Iterable[Card]) -> bool:
    return any(card == JOKER or default_effect(card).points != effect.points for card in cards)


def does(words: Words, effect: CardEffect, cards: Iterable[Card]) -> str:
    """What these cards do, which all have this effect."""
    clauses = list(_actions(words, effect))
    if _has_own_points(effect, cards):
        clauses.append(words.form("effect.points", effect.points, count=effect.points))
    return "; ".join(clauses) or words("effect.none")


def card_line(words: Words, rules: Rules, card: Card) -> str:
    effect = rules.card_table().get(card) or default_effect(card)
    return f"{words.card(card)}: {does(words, effect, [card])}"


# The whole game


def in_brief(words: Words, effect: CardEffect) -> str:
    marks = [f"+{effect.draw}"] if effect.draw else []
    held = {
        "skip": effect.skip,
        "reverse": effect.reverse,
        "wish": effect.wish,
        "demand": effect.demand,
        "swap": effect.hands == "swap",
        "rotate": effect.hands == "rotate",
        "again": effect.again != "no",
        "any": effect.on != "match" and not effect.wish,
        "follow": effect.next != "match" and effect.on == "match",
        "stack": has_debt(effect) and effect.stack,
    }
    marks += [words(f"brief.{key}") for key, has in held.items() if has]
    if has_debt(effect) and effect.cancel:
        marks.append(words("brief.cancel", cards=_any_of(words, effect.cancel)))
    return " ".join(marks)


def special_cards(words: Words, rules: Rules) -> list[str]:
    """Such as "7 +2 stacks"."""
    return [
        f"{'/'.join(selector(words, each) for each in chosen)} {in_brief(words, effect)}"
        for chosen, effect in card_groups(rules)
        if effect.is_special
    ]


def about(words: Words, rules: Rules) -> str:
    """The game in one line."""
    if name := rules.preset():
        return words(f"about.{name}")
    traits = [
        words.form(f"says.{name}", held, value=held)
        for name, held in rules.changes().items()
        if words.has(f"says.{name}")
    ]
    return ", ".join(special_cards(words, rules) + traits) or words("about.blank")


def match_length(words: Words, rounds: int, points: int, at_limit: str = "") -> str:
    limits = [words.form("match.rounds", rounds, count=rounds)] if rounds else []
    if points:
        limits.append(words.form("match.points", at_limit, count=points))
    return ", ".join(limits) or words("match.open")


def turn_time(words: Words, seconds: float) -> str:
    return words.form("rules.turn", f"{seconds:g}", seconds=seconds)


def summary(words: Words, settings: Settings) -> str:
    title = words("rules.summary", preset=preset(words, settings.rules))
    if settings.rules.preset() != "classic":
        title += f" ({about(words, settings.rules)})"
    length = match_length(
        words, settings.match_rounds, settings.match_points, settings.rules.at_limit
    )
    return f"{title}; {turn_time(words, settings.turn_seconds)}; {length}."


def explain(words: Words, rules: Rules) -> list[str]:
    """All that a newcomer needs to know, with one line for each special card."""
    lines, points = [words("rules.basics")], []
    for chosen, effect in card_groups(rules):
        if any(_actions(words, effect)):
            lines.append(f"{selectors(words, chosen)}: {does(words, effect, cards_of(*chosen))}.")
        elif _has_own_points(effect, cards_of(*chosen)):
            points.append(f"{selectors(words, chosen)}: {effect.points}")
    parts = (_calls(words, rules), _course(words, rules), _scoring(words, rules, points))
    return lines + [text for part in parts if (text := " ".join(part))]


def _calls(words: Words, rules: Rules) -> Iterator[str]:
    if rules.call != "off":
        cards = words.cards(rules.call_penalty)
        yield words.form("rules.call", rules.call, word=rules.call_word, cards=cards)
        if rules.last_call:
            yield words("rules.last_call", word=rules.last_call_word, cards=cards)


def _course(words: Words, rules: Rules) -> Iterator[str]:
    effects = rules.card_table().values()
    yield words.form(
        "rules.deal", rules.jokers, count=rules.hand_size, pack=rules.pack, jokers=rules.jokers
    )
    if rules.hand_size_for_two:
        yield words("rules.hand_size_for_two", count=rules.hand_size_for_two)
    for name in _TOLD_IF_CHANGED:
        if getattr(rules, name) != getattr(CLASSIC, name):
            yield words(f"rules.{name}")
    yield words.form("rules.play_drawn_card", rules.play_drawn_card and rules.after_draw)
    if any(effect.draw and effect.target == "next" for effect in effects):
        yield words.form("rules.play_after_penalty", rules.play_after_penalty)
    if rules.two_player_reverse_skips and any(effect.reverse for effect in effects):
        yield words("rules.two_player_reverse_skips")


def _scoring(words: Words, rules: Rules, points: list[str]) -> Iterator[str]:
    if rules.play_on:
        yield words("rules.play_on")
    key = "rules.collected" if rules.score == "collect" else "rules.points"
    yield words(f"{key}.own", points="; ".join(points)) if points else words(key)
    if rules.score == "collect":
        yield words("rules.collect")
    if rules.at_limit == "out":
        yield words("rules.at_limit")
    if rules.exact_limit_resets:
        yield words("rules.exact_limit_resets")
    if rules.rank_by == "wins":
        yield words("rules.rank_by_wins")
    if rules.next_dealer in ("loser", "winner"):
        yield words(f"rules.{rules.next_dealer}_deals")


# Single values


def value(words: Words, name: str, held: RuleValue) -> str:
    """Of a rule, or of a card's key."""
    if words.has(f"value.{name}.{held}"):
        return words(f"value.{name}.{held}")
    return str(held) if name in TEXT_RULES else words.form("value", held, value=held)


def why_unplayable(words: Words, error: RulesError) -> str:
    if not error.names:
        labels = [""]
    elif error.code in ("bad_value", "rank_not_in_pack", "rank_shared", "rule_needs"):
        labels = [words.form("rule", name, name=name) for name in error.names]
    else:
        chosen, key = error.names
        labels = [selectors(words, [chosen]), words.form("card_key", key, key=key)]
    return words.form("impossible", error.code, first=labels[0], second=labels[-1])


def impossible(words: Words, settings: Settings) -> str | None:
    try:
        settings.check()
    except RulesError as error:
        return why_unplayable(words, error)
    return None
