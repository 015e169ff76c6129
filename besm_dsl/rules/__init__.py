"""Definitions to a ruleset, and the arithmetic of formulas. Knows no sheet."""
