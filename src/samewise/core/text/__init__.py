"""Columns of text, and the cleaning that every kind of value starts from."""
