"""All that a player can do, written once for the full screen and line mode."""
