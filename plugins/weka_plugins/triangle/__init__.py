"""The Entropy Triangle's points, lines and colours, which the figure and the page share."""
