"""Finds campaigns and follows paths, through a reader that it is given."""
