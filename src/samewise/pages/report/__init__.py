"""Results as HTML: the report, one file that works offline, and what a notebook shows."""
