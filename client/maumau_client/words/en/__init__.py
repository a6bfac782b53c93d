"""English. `Words.form` explains keys such as "played.you"."""
