"""The room: who is here, where they are, and what they ask for. No I/O."""
