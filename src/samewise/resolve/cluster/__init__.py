"""From scored pairs to entities, and to one-to-one links."""
