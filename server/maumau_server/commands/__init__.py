"""One module for each command of `maumau-server`."""

import argparse
from typing import Any


class InputError(Exception):
    """A flag or a file is wrong. The message names the cause."""


def typed(args: argparse.Namespace, *flags: str) -> dict[str, Any]:
    """Those of these flags that the command line gives."""
    return {flag: value for flag in flags if (value := getattr(args, flag, None)) is not None}
