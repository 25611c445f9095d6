"""Job 2: which items of a field are one thing in other spellings, and which spelling is usual."""
