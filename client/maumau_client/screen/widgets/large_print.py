"""Large print for the projector, in the letters that the join command needs."""

_CHARACTERS = "0123456789.:-aceilmntu "
_PIXELS = """
###|.#.|###|###|#.#|###|###|###|###|###|.|.|..|...|...|.#.|#|#|.....|...|.#.|...|.
#.#|##.|..#|..#|#.#|#..|#..|..#|#.#|#.#|.|#|..|.##|###|#.#|.|#|####.|##.|###|#.#|.
#.#|.#.|###|.##|###|###|###|..#|###|###|.|.|##|#.#|#..|###|#|#|#.#.#|#.#|.#.|#.#|.
#.#|.#.|#..|..#|..#|..#|#.#|..#|#.#|..#|.|#|..|#.#|#..|#..|#|#|#.#.#|#.#|.#.|#.#|.
###|###|###|###|..#|###|###|..#|###|###|#|.|..|.##|###|.##|#|#|#.#.#|#.#|.##|.##|.
"""
_GLYPHS = dict(
    zip(_CHARACTERS, zip(*(row.split("|") for row in _PIXELS.split()), strict=True), strict=True)
)
_HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


def big(text: str, ascii: bool) -> list[str] | None:
    """Three rows of half blocks, or five of "#". None if a character has no large form."""
    if not set(text) <= _GLYPHS.keys():
        return None
    rows = [".".join(_GLYPHS[char][y] for char in text) for y in range(5)]
    if ascii:
        return [row.replace(".", " ") for row in rows]
    rows.append("." * len(rows[0]))
    return [
        "".join(_HALVES[upper + lower] for upper, lower in zip(*rows[y : y + 2], strict=True))
        for y in (0, 2, 4)
    ]
