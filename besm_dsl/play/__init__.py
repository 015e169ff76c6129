"""Rolls, exact odds and duels, from finished sheets."""
