"""The running server process: its two roles, and its terminal."""
