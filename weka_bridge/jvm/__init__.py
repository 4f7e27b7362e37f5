"""Weka in a child process.

`setup`, `process` and `runner` run in the user's process; `worker`, `instances` and
`operations` run in the child; `messages` passes between them.
"""
