"""Storing text upward by hand."""
