"""Files and memory: the cache, whole-or-nothing writing, and the spool."""
