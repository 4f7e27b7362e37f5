"""A finished run: what users get of it, its file, and predictions made elsewhere."""
