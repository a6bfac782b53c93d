"""A live copy of the server on a second computer. docs/standby.md explains the design."""
