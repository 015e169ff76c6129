"""Other tools' files to .besm text."""
