"""Fonts, art and the built-in rules files."""
