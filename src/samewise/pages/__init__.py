"""What a browser shows: the report, and the files of the review page."""
