"""The learners with and without labels, and the scorers that they give."""
