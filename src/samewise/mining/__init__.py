"""Job 3: frequent itemsets and association rules in which similar items count together."""
