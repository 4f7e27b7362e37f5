"""Every table and sentence about a run."""
