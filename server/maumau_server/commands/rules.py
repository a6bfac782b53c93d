"""House rules from presets, files and flags, and the `rules` command that prints them."""

import argparse
import json
import sys
from dataclasses import replace

from maumau_protocol.rules import TABLE_SETTINGS, rule_files, rule_listing
from maumau_protocol.views import Settings

from . import InputError, typed


def settings_from(args: argparse.Namespace, base: Settings | None = None) -> Settings:
    """From --preset, --rules and --rule, and from the flags for times where a command has them."""

    def warn(undone: list[str]) -> None:
        print(f"{args.rules} goes before --preset for {', '.join(undone)}.", file=sys.stderr)

    base = base or Settings()
    try:
        settings = rule_files.settings_from(args.preset, args.rules, args.rule, base, warn)
    except rule_files.RuleFileError as error:
        raise InputError(str(error)) from None
    return replace(settings, **typed(args, "turn_seconds", "call_seconds"))


def run(args: argparse.Namespace) -> int:
    settings, usual = settings_from(args), Settings()
    if args.json:
        table = {name: getattr(settings, name) for name in TABLE_SETTINGS}
        unusual = {name: value for name, value in table.items() if value != getattr(usual, name)}
        print(json.dumps(settings.rules.values() | unusual))
        for remark in [] if settings.rules.preset() else rule_listing.remarks(settings.rules):
            print(remark, file=sys.stderr)
    else:
        # As bytes, since a rule file is UTF-8 whatever the console's encoding.
        sys.stdout.buffer.write(rule_listing.rule_file_text(settings).encode())
    return 0
