"""Pair features, the learner that needs no labels, and the model that it gives."""
