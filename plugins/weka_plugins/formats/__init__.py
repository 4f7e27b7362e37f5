"""The elements of a report, and each format that they are written in."""
