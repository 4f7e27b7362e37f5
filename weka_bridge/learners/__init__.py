"""Whatever can be trained and asked for predictions."""
