"""What the client knows: the server's last views, and what the player is in the middle of."""
