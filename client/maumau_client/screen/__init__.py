"""The full-screen client. Only `terminal` touches a terminal; the rest draws on a canvas."""
