"""Where the data lies and how it moves. The matching itself is in `resolve`."""
