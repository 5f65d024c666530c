"""The built-in maps and scenarios."""
