"""What the client keeps in its data folder."""
