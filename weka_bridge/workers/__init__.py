"""Child processes that do the learners' work, so that a crash or a hang costs only a task."""
