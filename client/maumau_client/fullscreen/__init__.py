"""The full-screen client: one file for each screen."""
