"""Pictures of cards and tables, which several screens share."""
