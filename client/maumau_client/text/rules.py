"""A game's rules in players' words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from maumau_protocol.cards import JOKER, RANKS, Card, rank_of
from maumau_protocol.rules import (
    ABOUT,
    CLASSIC,
    RANK_RULES,
    TEXT_RULES,
    Rules,
    RulesError,
    RuleValue,
)
from maumau_protocol.rules.card_table import (
    SELECTORS,
    CardEffect,
    cards_of,
    default_effect,
    selectors_for,
)
from maumau_protocol.rules.rule_editing import card_groups
from maumau_protocol.rules.shorthand import cards_meant, value_on
from maumau_protocol.views import Settings

from .words import Words

# A form's headings, each the text "topic.NAME", with their rules.
_TOPICS = {
    "cards": ("hand_size", "hand_size_for_two", "pack", "jokers", "decks", "faces"),
    "turn": (
        "together",
        "jump_in",
        "must_play",
        "draw_until_fits",
        "play_drawn_card",
        "after_draw",
    ),
    "penalties": ("play_after_penalty", "answer_must_match", "skips_add"),
    "call": ("call", "call_penalty", "call_word", "last_call", "last_call_word"),
    "round": ("plain_first_card", "first_card_acts", "refill", "play_on", "next_dealer"),
    "match": ("rank_by", "score", "at_limit", "exact_limit_resets"),
}
_MOST_INTRODUCED = 4  # Sentences.
_TOLD_IF_CHANGED = (
    *("plain_first_card", "first_card_acts", "together", "must_play", "draw_until_fits"),
    *("refill", "answer_must_match", "skips_add", "jump_in"),
)


def topics(words: Words) -> dict[str, list[str]]:
    """The rules that players edit, by topic. What cards do is edited card by card."""
    found: dict[str, list[str]] = {topic: [] for topic in (*_TOPICS, "other")}
    topic_of = {name: topic for topic, names in _TOPICS.items() for name in names}
    for name in topic_of | ABOUT:
        if name in ABOUT and name not in RANK_RULES:
            found[topic_of.get(name, "other")].append(name)
    return found


def card_switches(rules: Rules) -> dict[str, bool]:
    """The switches that families argue about, for the kinds of card that this game has."""
    names = ("stack_draws", "stack_skips", "wish_on_wish", "finish_on_wish")
    held = {
        name: [value_on(rules, name, card) for card in cards_meant(rules, name)] for name in names
    }
    return {name: any(values) for name, values in held.items() if values}


def preset(words: Words, rules: Rules) -> str:
    """The game's name."""
    return rules.name or words.saved_names.get(rules) or words.form("preset", rules.preset())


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


def any_of(words: Words, cards: Iterable[Card]) -> str:
    """Such as "a 7 or K♠", as the subject of a sentence."""
    named: list[str] = []
    for each in selectors_for(cards):
        if each in RANKS or each == "joker":
            named.append(words.subject(rank_of(JOKER) if each == "joker" else each))
        else:
            named += map(words.card, sorted(cards_of(each)))
    return words.either(named)


def as_sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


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
            yield words(f"effect.{key}", cards=any_of(words, answers))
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
    """What a card does, to follow its name: "wishes a suit". Points are left out."""
    clauses = [words.form("brief.on", effect.on)] if effect.has("on") else []
    if effect.draw:
        clauses.append(words.form("brief.draw", effect.target, cards=words.cards(effect.draw)))
    clauses += [words(f"brief.{k}") for k in ("skip", "reverse", "wish", "demand") if effect.has(k)]
    if effect.has("hands"):
        clauses.append(words(f"brief.{effect.hands}"))
    if effect.has("again"):
        clauses.append(words("brief.again"))
    if effect.has("next") and not effect.wish:
        clauses.append(words.form("brief.follow", effect.next))
    if has_debt(effect) and effect.stack:
        clauses.append(words("brief.stack"))
    return words.all_of(clauses) if clauses else ""


def special_card_groups(words: Words, rules: Rules) -> dict[str, list[Card]]:
    """The special cards, by what they do in brief."""
    groups: dict[str, list[Card]] = {}
    for chosen, effect in card_groups(rules):
        if effect.is_special:
            groups.setdefault(in_brief(words, effect), []).extend(sorted(cards_of(*chosen)))
    return groups


def special_cards(words: Words, rules: Rules) -> list[str]:
    """Return a sentence for each kind of special card."""
    groups = special_card_groups(words, rules)
    return [as_sentence(f"{any_of(words, cards)} {does}") for does, cards in groups.items()]


def differences(words: Words, before: Rules, now: Rules) -> list[str]:
    """A sentence for each thing that plays differently now."""
    known = special_cards(words, before)
    found = [sentence for sentence in special_cards(words, now) if sentence not in known]
    was, table = before.card_table(), now.card_table()
    if plain := [c for c in table if c in was and was[c].is_special and not table[c].is_special]:
        found.append(as_sentence(words("brief.plain", cards=any_of(words, plain))))
    if not found:  # Only details of cards have changed, such as their points.
        found = [
            f"{line}." for line in _card_lines(words, now) if line not in _card_lines(words, before)
        ]
    for name in ABOUT:
        if name not in (*RANK_RULES, "name") and getattr(before, name) != getattr(now, name):
            found.append(f"{words(f'rule.{name}')}: {value(words, name, getattr(now, name))}.")
    return found


def _card_lines(words: Words, rules: Rules) -> list[str]:
    return [
        f"{selectors(words, chosen)}: {does(words, effect, cards_of(*chosen))}"
        for chosen, effect in card_groups(rules)
    ]


def about(words: Words, rules: Rules) -> str:
    """The game in a line or two. House rules are told by how they differ from classic."""
    if name := replace(rules, name="").preset() or rules.preset():
        return words(f"about.{name}")
    return " ".join(differences(words, CLASSIC, rules)) or words("about.classic")


def introduction(words: Words, before: Rules, now: Rules) -> str:
    """What someone needs to hear who knows the rules `before`."""
    if now.preset():
        told = [about(words, now)]
        if now.together:
            told.append(words("intro.together"))
        if now.jump_in:
            told.append(words("rules.jump_in"))
        if list(_calls(words, now)) != list(_calls(words, before)):
            told += list(_calls(words, now)) or [words("intro.no_call")]
    else:
        told = differences(words, before, now)[:_MOST_INTRODUCED]
    return " ".join(told)


def match_length(words: Words, rounds: int, points: int, at_limit: str = "") -> str:
    limits = [words.form("match.rounds", rounds, count=rounds)] if rounds else []
    if points:
        limits.append(words.form("match.points", at_limit, count=points))
    return ", ".join(limits) or words("match.open")


def turn_time(words: Words, seconds: float) -> str:
    return words.form("rules.turn", f"{seconds:g}", seconds=seconds)


def summary(words: Words, settings: Settings) -> str:
    title = words("rules.summary", preset=preset(words, settings.rules))
    length = match_length(
        words, settings.match_rounds, settings.match_points, settings.rules.at_limit
    )
    details = "" if settings.rules == CLASSIC else about(words, settings.rules)
    return f"{title}, {turn_time(words, settings.turn_seconds)}, {length}. {details}".strip()


def explain(words: Words, rules: Rules) -> list[str]:
    """All that a newcomer needs to know, with one line for each special card."""
    lines, points = [words("rules.basics")], []
    for chosen, effect in card_groups(rules):
        if any(_actions(words, effect)):
            lines.append(f"{selectors(words, chosen)}: {does(words, effect, cards_of(*chosen))}.")
        elif _has_own_points(effect, cards_of(*chosen)):
            points.append(f"{selectors(words, chosen)}: {effect.points}")
    parts = (_calls(words, rules), _course_of_play(words, rules), _scoring(words, rules, points))
    return lines + [text for part in parts if (text := " ".join(part))]


def _calls(words: Words, rules: Rules) -> Iterator[str]:
    if rules.call != "off":
        cards = words.cards(rules.call_penalty)
        yield words.form("rules.call", rules.call, word=rules.call_word, cards=cards)
        if rules.last_call:
            yield words("rules.last_call", word=rules.last_call_word, cards=cards)


def _course_of_play(words: Words, rules: Rules) -> Iterator[str]:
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
    """Word the value of a rule, or of a card's key."""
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
