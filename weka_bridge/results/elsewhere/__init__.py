"""Reads predictions that other programs made, and pairs them into a run."""
