"""The full-screen client. Screens draw on a canvas; only `terminal` and `painter` do I/O."""
