"""Finding a line in a list or a form by its text, as a player does."""


def pick(player, text, *keys):
    """Goes down to the line that begins with this text, and presses the keys there."""
    player.press("home")
    for _ in range(60):
        if f"► {text}" in player.screen:
            return player.press(*keys)
        player.press("down")
    raise AssertionError(f"no {text!r} in:\n{player.screen}")
