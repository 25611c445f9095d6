"""Read baskets from every shape of input."""
