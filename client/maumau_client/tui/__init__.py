"""A small toolkit for full-screen programs. It knows nothing of cards."""
