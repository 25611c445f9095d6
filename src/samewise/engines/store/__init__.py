"""A resolved table kept in one SQLite file, to look records up in and to change."""
