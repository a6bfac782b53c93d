"""Pure functions from the model to sentences, for the screen and line mode alike."""
