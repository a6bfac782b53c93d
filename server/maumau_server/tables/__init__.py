"""Tables: seats, the host role and clocks. Inputs and the time go in, an outbox fills."""
