"""Letters and pictures made of blocks, to be read from across the room."""

from collections.abc import Sequence
from functools import lru_cache

Bitmap = tuple[str, ...]  # Rows of "#" and ".".

_HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


def bitmaps(names: Sequence[str], drawing: str) -> dict[str, Bitmap]:
    """The drawing has them side by side, with a space between."""
    rows = [line.split() for line in drawing.strip().splitlines()]
    return dict(zip(names, zip(*rows, strict=True), strict=True))


_FONT = (
    bitmaps(
        "0123456789.,:-+!?' ",
        """
        ### .#. ### ### #.# ### ### ### ### ### . .. . .. ... # ##. # .
        #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# . .. # .. .#. # ..# # .
        #.# .#. ### .## ### ### ### ..# ### ### . .. . ## ### # .#. . .
        #.# .#. #.. ..# ..# ..# #.# ..# #.# ..# . .# # .. .#. . ... . .
        ### ### ### ### ..# ### ### ..# ### ### # #. . .. ... # .#. . .
        """,
    )
    | bitmaps(
        "ABCDEFGHIJKLM",
        """
        .##. ###. .### ###. #### #### .### #..# ### ...# #..# #... #...#
        #..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... ##.##
        #### ###. #... #..# ###. ###. #.## #### .#. ...# ##.. #... #.#.#
        #..# #..# #... #..# #... #... #..# #..# .#. #..# #.#. #... #...#
        #..# ###. .### ###. #### #... .### #..# ### .##. #..# #### #...#
        """,
    )
    | bitmaps(
        "NOPQRSTUVWXYZ",
        """
        #..# .##. ###. .##. ###. .### ##### #..# #...# #...# #...# #...# ####
        ##.# #..# #..# #..# #..# #... ..#.. #..# #...# #...# .#.#. .#.#. ...#
        #.## #..# ###. #..# ###. .##. ..#.. #..# #...# #.#.# ..#.. ..#.. .##.
        #..# #..# #... #.#. #.#. ...# ..#.. #..# .#.#. ##.## .#.#. ..#.. #...
        #..# .##. #... .#.# #..# ###. ..#.. .##. ..#.. #...# #...# ..#.. ####
        """,
    )
    | bitmaps(
        "ÄÖÜ",
        """
        #...# #...# #...#
        ..#.. .###. .....
        .#.#. #...# #...#
        ##### #...# #...#
        #...# .###. .###.
        """,
    )
    | bitmaps(  # The small letters of the command that guests type.
        "aceilmntu",
        """
        ... ... ... # # ..... ... .#. ...
        .## ### .## . # ####. ##. ### #.#
        #.# #.. #.# # # #.#.# #.# .#. #.#
        #.# #.. ##. # # #.#.# #.# .#. #.#
        .## ### .## # # #.#.# #.# .## .##
        """,
    )
)


@lru_cache(maxsize=256)
def blocks(bitmap: Bitmap, scale: int = 1, ascii: bool = False) -> tuple[str, ...]:
    """A dot is `scale` cells wide, and half as many high."""
    rows = ["".join(dot * scale for dot in row) for row in bitmap]
    if ascii:
        return tuple(row.replace(".", " ") for row in rows for _ in range((scale + 1) // 2))
    rows = [row for row in rows for _ in range(scale)] + ["." * len(rows[0])]
    return tuple(
        "".join(_HALVES[upper + lower] for upper, lower in zip(above, below, strict=True))
        for above, below in zip(rows[::2], rows[1::2], strict=False)
    )


@lru_cache(maxsize=256)
def large_print(text: str, width: int, height: int, ascii: bool) -> tuple[str, ...]:
    """As large as fits. Empty if it does not, or if a letter has no large form."""
    if not text or not set(text) <= _FONT.keys():
        return ()
    bitmap = tuple(".".join(_FONT[letter][y] for letter in text) for y in range(5))
    for scale in range(min(width // len(bitmap[0]), height), 0, -1):
        if len(rows := blocks(bitmap, scale, ascii)) <= height:
            return rows
    return ()


def large_lines(texts: Sequence[str], width: int, height: int, ascii: bool) -> list[str]:
    """Several lines in one size, with a row between them. Empty unless all fit."""
    each = (height + 1) // len(texts) - 1
    least = min(len(large_print(text, width, each, ascii)) for text in texts)
    rows = [row for text in texts for row in ("", *large_print(text, width, least, ascii))]
    return rows[1:] if least else []
