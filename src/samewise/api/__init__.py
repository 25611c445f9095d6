"""The public verbs. `options` declares what each one takes."""
