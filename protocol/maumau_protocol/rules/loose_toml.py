"""TOML as people write it. Valid TOML is read as it stands.

Other text is repaired first: missing quotes are added, curled ones straightened, and keys may hold
spaces and commas. Either way each key of the result starts with its line's number, which `entries`
takes out again, so that a mistake found later can name its line.
"""

import json
import re
import tomllib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

_CURLY = str.maketrans("“”„‘’", '"""\'\'')
_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*\'"""
_LONG_STRING = re.compile(rf"""("{{3}}[\s\S]*?"{{3,5}}|'{{3}}[\s\S]*?'{{3,5}})|{_STRING}|#.*""")
_QUOTED_VALUE = re.compile(rf"([^=#]*=\s*)({_STRING})\s*(#.*)?")
_BARE_VALUE = re.compile(r"""([^=#\[{]*+=\s*+)([^\s"'\[{#][^#]*+)(#.*)?""")
_BARE_KEY = re.compile(r"""^\s*+([^\s=#"'\[\]{}.][^=#"'\[\]{}.]*+(?:'s)?)(?=\s*=)""")
_TOKEN = re.compile(
    rf"""(?P<string>{_STRING})"""
    r"""|(?P<blank>\#.*|\s+)"""
    r"""|(?P<number>\d+\.\d+)"""
    r"""|(?P<bare>[^\s"'#=,.\[\]{}][^"'#=,.\[\]{}]*)"""
)
_AFTER_KEY = re.compile(r"\s*[=.]")
_HEADER = re.compile(r"\s*\[")
_BAD_BYTE = "\ufffd"


class NotToml(ValueError):
    def __init__(self, line: int, bad_bytes: bool = False) -> None:
        self.line = line
        self.bad_bytes = bad_bytes


def parse(text: str) -> dict[str, Any]:
    """Parse the text into tables, to be read with `entries`. Fractions stay strings."""
    lines = _LONG_STRING.sub(_on_one_line, text).split("\n")
    try:
        return _numbered(tomllib.loads(text, parse_float=str), _lines_of_keys(lines), 1)
    except (ValueError, RecursionError):
        repaired = [_repaired(line, number) for number, line in enumerate(lines, 1)]
    try:
        return tomllib.loads("\n".join(repaired))
    except (ValueError, RecursionError) as error:
        where = re.search(r"at line (\d+)", str(error))
        raise NotToml(int(where[1]) if where else len(text.rstrip().split("\n"))) from None


def entries(table: dict[str, Any]) -> Iterator[tuple[int, str, Any]]:
    """Each line number, key and value."""
    for numbered, value in table.items():
        number, _, key = numbered.partition(":")
        yield int(number), key, value


def _on_one_line(found: re.Match[str]) -> str:
    """A string in triple quotes as a plain one, with empty lines to keep the numbering."""
    try:
        text = tomllib.loads(f"text = {found[1]}")["text"] if found[1] else None
    except ValueError:
        text = None
    return found[0] if text is None else _quoted(text) + "\n" * found[0].count("\n")


def _is_key(token: re.Match[str]) -> bool:
    return bool(_HEADER.match(token.string) or _AFTER_KEY.match(token.string, token.end()))


def _lines_of_keys(lines: list[str]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for number, line in enumerate(lines, 1):
        for token in filter(_is_key, _TOKEN.finditer(line)):
            found[token[0].strip().strip("\"'")].append(number)
    return found


def _numbered(table: dict[str, Any], lines_of: dict[str, list[int]], line: int) -> dict[str, Any]:
    """Put its line's number before each key.

    `tomllib` keeps the keys in order, so each is on the line where its name next appears.
    """
    numbered = {}
    for key, value in table.items():
        lines = lines_of.get(key, [])
        at = bisect_left(lines, line)
        if at < len(lines):
            line = lines[at]
        if isinstance(value, dict):
            value = _numbered(value, lines_of, line)
        elif _BAD_BYTE in f"{key}{value}":  # Also raises ValueError for a number too long to print.
            raise NotToml(line, bad_bytes=True)
        numbered[f"{line}:{key}"] = value
    return numbered


def _repaired(line: str, number: int) -> str:
    def quote(token: re.Match[str]) -> str:
        kind, text = token.lastgroup, token[0].strip()
        if kind == "blank":
            return " "
        if not _is_key(token):
            return text if kind == "string" else _quoted(text)
        return f"{text[0]}{number}:{text[1:]}" if kind == "string" else _quoted(f"{number}:{text}")

    if quoted := _QUOTED_VALUE.fullmatch(line):  # Curly quotes within a text belong to it.
        line = quoted[1].translate(_CURLY) + quoted[2]
    else:
        line = line.translate(_CURLY)
    if bare := _BARE_VALUE.fullmatch(line):
        line = bare[1] + _quoted(bare[2].strip())
    line = _TOKEN.sub(quote, _BARE_KEY.sub(lambda key: _quoted(key[1].strip()), line))
    if _BAD_BYTE in line:
        raise NotToml(number, bad_bytes=True)
    return line


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        keys = ", ".join(f"{toml_key(key)} = {toml_value(held)}" for key, held in value.items())
        return f"{{ {keys} }}" if keys else "{}"
    return json.dumps(value, ensure_ascii=False)


def toml_key(key: str) -> str:
    return json.dumps(key) if " " in key else key
