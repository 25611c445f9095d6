"""Why two rows matched or did not, and where their texts differ."""
