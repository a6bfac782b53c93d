"""Tables: seats, the host role, clocks and saving. No I/O."""
