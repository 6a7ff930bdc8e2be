"""Turns what the user does to a diagram into edits that keep its meaning."""
