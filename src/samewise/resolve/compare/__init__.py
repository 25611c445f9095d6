"""The measurements of pairs of records, and the features made of them."""
