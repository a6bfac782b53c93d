"""One module for each command of `maumau-server`."""
