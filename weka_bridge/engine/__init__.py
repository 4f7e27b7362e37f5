"""Plans the tasks of a run, has them done or finds them in the cache, and collects them."""
