"""One module for each command of `maumau-server`."""


class InputError(Exception):
    """A flag or a file is wrong. The message names the cause."""
