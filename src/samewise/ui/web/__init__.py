"""Pages and services on this machine: thin shells over the verbs."""
