"""Sockets, limits, heartbeats and delivery. Knows nothing of the rules."""
