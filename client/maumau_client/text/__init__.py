"""From the model to sentences, for the full screen and line mode alike."""
