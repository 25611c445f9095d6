"""The user's labels: read, checked, turned into lessons for a learner, and written."""
