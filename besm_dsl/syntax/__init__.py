"""Text to a tree with its comments, and back. The only importer of Lark. Knows no game."""
