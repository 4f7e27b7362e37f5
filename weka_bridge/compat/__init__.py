"""Standing in for Weka: its command line, its flags and its model files."""
