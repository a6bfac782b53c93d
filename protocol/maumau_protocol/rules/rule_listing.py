"""Writing rules as a rule file, with a comment on each."""

from ..views import Settings
from . import (
    ABOUT,
    CLASSIC,
    TABLE_SETTINGS,
    Rules,
    allowed,
    shorthand,
)
from .card_table import (
    CARD_CHOICES,
    CARD_KEYS,
    LIST_KEYS,
    in_words,
    selectors_for,
)
from .loose_toml import toml_key, toml_value
from .rule_files import FORMAT


def rule_file_text(settings: Settings) -> str:
    """Every rule with its comment, as a file that reads back the same."""
    rules, preset = shorthand.without_unused(settings.rules).values(), settings.rules.preset()
    title = f"the {preset} preset" if preset else "house rules"
    lines = [f"# Mau-Mau: {title}. Use with: maumau-server --rules FILE", f"format = {FORMAT}"]
    for name in sorted(ABOUT, key=lambda name: name != "name"):
        value, classic = rules[name], getattr(CLASSIC, name)
        note = "" if value == classic or name == "name" else f"  # classic: {toml_value(classic)}"
        if shorthand.has_no_effect(settings.rules, name):
            note = "  # does nothing in this game"
        lines += ["", f"# {ABOUT[name]}: {allowed(name)}", f"{name} = {toml_value(value)}{note}"]
    for name, (_, about) in TABLE_SETTINGS.items():
        lines += ["", f"# {about}", f"{name} = {toml_value(getattr(settings, name))}"]
    lines += ["", '# What cards do, as in: KS = { draw = 5, cancel = ["red 9"] }']
    lines += ['# A card is a rank, a colour and a rank, one card, or "joker". Its keys:']
    for key in CARD_KEYS:
        takes = "a list of cards" if key in LIST_KEYS else in_words(CARD_CHOICES[key])
        lines += [f"#   {key}: {takes}"]
    lines += ["[cards]"]
    lines += [f"{toml_key(card)} = {toml_value(keys)}" for card, keys in rules["cards"].items()]
    lines += [f"# {remark}" for remark in remarks(settings.rules)]
    return "\n".join(lines) + "\n"


def remarks(rules: Rules) -> list[str]:
    """What these rules do not do, although many would take it for granted."""
    table = rules.card_table()
    picky = (card for card, effect in table.items() if effect.wish and effect.on == "match")
    return [
        f"{selector} wishes a suit, but goes only on its own suit or rank. "
        'To let it go on any card, give it on = "any".'
        for selector in selectors_for(picky)
    ]
