"""The programs draw only signs that the fonts of Windows' classic console have."""

import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Microsoft's Windows Glyph List 4, which includes code page 437, as ranges of code points.
WGL4 = """
    a 20-7e a0-17f 192 1fa-1ff 2c6-2c7 2c9 2d8-2dd 384-38a 38c 38e-3a1 3a3-3ce 400-45f 490-491
    1e80-1e85 1ef2-1ef3 2013-2015 2017-201e 2020-2022 2026 2030 2032-2033 2039-203a 203c 203e 2044
    207f 20a3-20a4 20a7 20ac 2105 2113 2116 2122 2126 212e 215b-215e 2190-2195 21a8 2202 2206 220f
    2211-2212 2215 2219-221a 221e-221f 2229 222b 2248 2260-2261 2264-2265 2302 2310 2320-2321 2500
    2502 250c 2510 2514 2518 251c 2524 252c 2534 253c 2550-256c 2580 2584 2588 258c 2590-2593
    25a0-25a1 25aa-25ac 25b2 25ba 25bc 25c4 25ca-25cb 25cf 25d8-25d9 25e6 263a-263c 2640 2642 2660
    2663 2665-2666 266a-266b
"""
SAFE = {
    chr(code)
    for ends in (each.split("-") for each in WGL4.split())
    for code in range(int(ends[0], 16), int(ends[-1], 16) + 1)
}
# These list signs that are read or measured, or are shown in a browser.
NEVER_DRAWN = {"text.py", "spelling.py", "painter.py", "download.toml"}
FILES = [
    path
    for package in ("client", "server", "protocol")
    for path in (ROOT / package).glob("maumau_*/**/*")
    if path.suffix in (".py", ".toml") and path.name not in NEVER_DRAWN
]


def test_every_sign_in_the_source_and_the_languages_is_in_the_set():
    assert len(FILES) > 200
    found = {}
    for path in FILES:
        text = path.read_text("utf-8")
        if path.parent.name == "locales":  # What players may type is not drawn either.
            text = str(tomllib.loads(text) | {"typed": {}})
        if unsafe := set(text) - SAFE:
            found[path.name] = unsafe
    assert found == {}


@pytest.mark.parametrize("sign", "▶★✓♤✿╭")
def test_signs_that_show_as_boxes_are_not_in_it(sign):
    assert sign not in SAFE
