"""From raw data to a data set: which columns, of which types, and which is the class."""
