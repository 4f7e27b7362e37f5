"""Text exactly as Weka writes it: reports, predictions and the Experimenter's results."""
