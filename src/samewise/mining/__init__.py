"""Frequent itemsets and association rules in which similar items count together."""
