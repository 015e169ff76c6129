"""A fight as people run it: what each has lost, what each may do, and what came of it, in words."""
