"""TOML as people write it: with quotes left out or curled, and with spaces in keys.

One step adds the missing quotes, and `tomllib` then parses the whole file. That step also puts
the line's number into every key, which `entries` takes out again, so that a mistake found later
can name its line.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

_CURLY = str.maketrans("“”„‘’", '"""\'\'')
_STRING = r""""(?:[^"\\]|\\.)*"|'[^']*\'"""
_QUOTED_VALUE = re.compile(rf"([^=#]*=\s*)({_STRING})\s*(#.*)?")
_BARE_VALUE = re.compile(r"""([^=#\[{]*=\s*)([^\s"'\[{#][^#]*?)\s*(#.*)?""")
_TOKEN = re.compile(
    rf"""(?P<string>"{{3}}.*?"{{3}}|'{{3}}.*?'{{3}}|{_STRING})"""
    r"""|(?P<blank>\#.*|\s+)"""
    r"""|(?P<bare>[^\s"'#=,.\[\]{}][^"'#=,\[\]{}]*?)(?=\s*(?:["'#=,\[\]{}]|\.(?!\d+\b)|$))"""
)
_NUMBER = re.compile(r"[+-]?(0|[1-9](_?[0-9])*)(\.[0-9]+)?([eE][+-]?[0-9]+)?|0[xob][0-9a-fA-F]+")
_LONGEST_NUMBER = 40


class NotToml(ValueError):
    def __init__(self, line: int, bad_bytes: bool = False) -> None:
        self.line = line
        self.bad_bytes = bad_bytes


def parse(text: str) -> dict[str, Any]:
    """Read the result, and each table in it, with `entries`."""
    lines = [_strict(line, number) for number, line in enumerate(text.split("\n"), 1)]
    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        where = re.search(r"at line (\d+)", str(error))
        raise NotToml(int(where[1]) if where else len(text.rstrip().split("\n"))) from None


def entries(table: dict[str, Any]) -> Iterator[tuple[int, str, Any]]:
    """Each line number, key and value."""
    for numbered, value in table.items():
        number, _, key = numbered.partition(":")
        yield int(number), key, value


def _strict(line: str, number: int) -> str:
    is_header = line.lstrip().startswith("[")

    def quote(token: re.Match[str]) -> str:
        kind = token.lastgroup
        if kind == "blank":
            return " "
        if not (is_header or token.string[token.end() :].lstrip().startswith(("=", "."))):
            return token[0] if kind == "string" else _value(token[0])
        if kind == "string":
            return f"{token[0][0]}{number}:{token[0][1:]}"
        return _quoted(f"{number}:{token[0]}")

    if quoted := _QUOTED_VALUE.fullmatch(line):  # Curly quotes within a text belong to it.
        line = quoted[1].translate(_CURLY) + quoted[2]
    else:
        line = line.translate(_CURLY)
    if bare := _BARE_VALUE.fullmatch(line):
        line = bare[1] + _value(bare[2])
    line = _TOKEN.sub(quote, line)
    if "\ufffd" in line:
        raise NotToml(number, bad_bytes=True)
    return line


def _value(text: str) -> str:
    return text if len(text) <= _LONGEST_NUMBER and _NUMBER.fullmatch(text) else _quoted(text)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
