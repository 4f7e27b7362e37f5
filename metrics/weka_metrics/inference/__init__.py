"""Whether a difference is real: the tests, intervals and rankings."""
