"""Job 1: which rows are the same thing. `pipeline` has the stages in order."""
