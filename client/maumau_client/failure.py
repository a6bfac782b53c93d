"""The one error that a player is shown."""


class Failure(Exception):
    """What the player asked for cannot be done. The message tells them why."""
