"""Places: their positions, how dense they lie, what their names say, and trees of categories."""
