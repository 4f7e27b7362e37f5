"""How good one classifier is: every metric, from its predictions."""
