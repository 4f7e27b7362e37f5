"""From whatever users bring to one data set type.

`sources` finds the data, a reader makes a `Table` of it, and `prepare` makes that a `Dataset`.
"""
