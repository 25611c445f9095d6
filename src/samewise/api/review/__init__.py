"""What the review page shows and does, in plain values and with no word of HTTP."""
