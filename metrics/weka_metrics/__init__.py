"""The mathematics: predictions, scores, entropies and significance tests.

Nothing here starts a JVM, opens a file or prints.
"""
