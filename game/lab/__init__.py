"""Headless batches of bot matches."""
