"""Tournaments: stages of ordinary tables. No I/O."""
