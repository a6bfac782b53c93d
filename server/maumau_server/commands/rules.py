"""House rules from presets, files and flags, and the `rules` command that prints them."""

import argparse
import json
import re
import sys
import tomllib
from collections.abc import Collection
from dataclasses import replace

from maumau_protocol.rules import (
    ABOUT,
    CHOICES,
    CLASSIC,
    PRESETS,
    Rules,
    RulesError,
    RuleValue,
    allowed,
)
from maumau_protocol.support.spelling import nearest, plain_name, rule_value
from maumau_protocol.text import scrub

from .files import InputError, read_text

FORMAT = 1

_LINE = re.compile(r"""\s*(["']?)([\w -]+?)\1\s*=\s*([^\s"'\[{#][^#]*?)\s*(#.*)?""")
_CURLY = str.maketrans("“”„‘’\xa0", '"""\'\' ')


def rules_from(args: argparse.Namespace) -> Rules:
    """The preset, then the file's rules, then each --rule. --preset replaces the file's."""
    preset, changes = _read_file(args.rules) if args.rules is not None else (CLASSIC, {})
    if args.preset is not None:
        preset = _preset(args.preset)
        if undone := [n for n, value in preset.changes().items() if changes.get(n, value) != value]:
            print(f"{args.rules} goes before --preset for {', '.join(undone)}.", file=sys.stderr)
    for flag in args.rule:
        name, equals, value = flag.partition("=")
        if not equals:
            name = _name(name)
            raise InputError(f"--rule takes NAME=VALUE, and {name} takes {allowed(name)}.")
        changes[_name(name)] = _value(_name(name), value)
    rules = replace(preset, **changes)  # type: ignore[arg-type]
    try:
        rules.check()
    except RulesError as error:
        raise InputError(f"These rules cannot be played: {error}.") from None
    return rules


def _known(what: str, given: object, known: Collection[str], more: str = "") -> str:
    if plain_name(given) not in known:
        typed = scrub(str(given))[:40]
        raise InputError(
            f'There is no {what} "{typed}". Did you mean {nearest(given, known)}?{more}'
        )
    return plain_name(given)


def _name(given: str, also: Collection[str] = ()) -> str:
    return _known("house rule", given, [*CHOICES, *also])


def _preset(given: object) -> Rules:
    return PRESETS[_known("preset", given, PRESETS, f" There are {', '.join(PRESETS)}.")]


def _value(name: str, given: object) -> RuleValue:
    value = rule_value(name, given)
    if value is None:
        raise InputError(f'{name} cannot be "{scrub(str(given))[:40]}": it takes {allowed(name)}.')
    return value


def _read_file(path: str) -> tuple[Rules, dict[str, RuleValue]]:
    lines = read_text(path).translate(_CURLY).split("\n")
    found: dict[str, object] = {}
    changes, preset = {}, CLASSIC
    # Line by line, as no value spans lines, so that every error can name its line.
    for number, line in enumerate(lines, 1):
        try:
            for key, given in _parse(line).items():
                name = _name(key, also=("preset", "format"))
                if name in found:
                    raise InputError(f"{name} is set twice.")
                found[name] = given
                if name == "preset":
                    preset = _preset(given)
                elif name != "format":
                    changes[name] = _value(name, given)
                elif plain_name(given) != str(FORMAT):
                    raise InputError(
                        f"This release reads format {FORMAT}, not {plain_name(given)}."
                    )
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return preset, changes


def _parse(line: str) -> dict[str, object]:
    if line.lstrip().startswith("["):
        raise InputError("Rules are top-level keys: remove this [section] line.")
    try:
        return tomllib.loads(line)
    except (ValueError, RecursionError):
        # People leave out the quotes, and write True.
        if bare := _LINE.fullmatch(line):
            return {bare[2]: bare[3]}
        raise InputError('Expected name = value, as in wish_rank = "J".') from None


def as_file(rules: Rules) -> str:
    preset, classic = rules.preset(), CLASSIC.values()
    title = f"the {preset} preset" if preset else "house rules"
    lines = [f"# Mau-Mau: {title}. Use with: maumau-server --rules FILE", f"format = {FORMAT}"]
    for name, value in rules.values().items():
        note = "" if value == classic[name] else f"  # classic: {json.dumps(classic[name])}"
        lines += ["", f"# {ABOUT[name]}: {allowed(name)}", f"{name} = {json.dumps(value)}{note}"]
    return "\n".join(lines)


def run(args: argparse.Namespace) -> int:
    rules = rules_from(args)
    print(json.dumps(rules.values()) if args.json else as_file(rules))
    return 0
