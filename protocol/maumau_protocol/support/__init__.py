"""What both programs share that is no part of the protocol. None of it is public."""
