"""The rules of one round. No clocks, sockets, names or storage; shuffles are passed in."""
