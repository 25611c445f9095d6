"""What each column is, and its values cleaned and interned for comparing."""
