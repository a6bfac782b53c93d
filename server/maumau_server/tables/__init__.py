"""Tables: seats, the table host, clocks, the score and the journal. No I/O."""
