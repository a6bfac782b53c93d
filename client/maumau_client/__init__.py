"""The Mau-Mau terminal client. Its command is public; its modules are not."""
