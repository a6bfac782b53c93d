"""One file for each thing that can fill the window, or lie over it."""
