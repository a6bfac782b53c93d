"""The SQLite database in the data folder."""
