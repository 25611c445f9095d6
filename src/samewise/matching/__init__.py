"""Pair features, the learners with and without labels, and the model that they give."""
