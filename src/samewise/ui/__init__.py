"""The command and the servers: thin shells over `api`."""
