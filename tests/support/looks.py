"""Finding things in what the client has drawn."""

from maumau_client.tui.large_print import large_print
from tests.support.programs import WINDOWS

FOUR_HANDS = "10H 7S JC KD QH", "7H 8C 9C 10C QC", "7C AS KS 9S QS", "7D 8D 9D 10D QD"


def table_only(guest):
    return "\n".join(line[:52] for line in guest.lines()[2:13])


def in_large_print(text, screen):
    """At any scale."""
    shapes = {large_print(text, 400, rows, False) for rows in range(3, 26)}
    return any(all(row in screen for row in shape) for shape in shapes if shape)


def is_restored(screen):
    if WINDOWS:  # Its console has none of these modes.
        return "Mau-Mau ·" not in screen.screen()
    screen.expect(" icanon .* echo ")
    modes = ("alternate_on", "mouse_any_flag", "cursor_flag")
    return [screen.state(mode) for mode in modes] == ["0", "0", "1"]
