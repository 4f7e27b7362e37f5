"""From the bytes of each format to raw data, whose types are still open."""
