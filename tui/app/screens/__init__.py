"""Screens own layout and the flow of keys."""
