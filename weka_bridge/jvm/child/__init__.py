"""What runs in the child process, beside Java."""
