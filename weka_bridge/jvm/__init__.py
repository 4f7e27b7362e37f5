"""Weka in a child process: how it is started, and how it is asked."""
