"""German. It has the same keys as English."""
