"""From the command line to a seat, and the server that this computer may run."""
