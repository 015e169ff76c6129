"""A tree and a ruleset to a frozen Sheet. Names no attribute, and knows nothing of files or pages."""
