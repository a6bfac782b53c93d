"""The Mau-Mau server. Its commands are public; its modules are not."""
