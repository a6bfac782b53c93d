"""Everything around the tables: who is here, where they are, and the tournament. No I/O."""
