"""The sample of the columns, and the measures on it, which several searches for leaks share."""
