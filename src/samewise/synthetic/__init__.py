"""Dirty tables whose true duplicates are known, for demonstrations and tests."""
