"""The outputs: Weka's text report, tables, the Entropy Triangle and the page.

Each is a pure function of a run, and returns text or a figure.
"""
