"""Snapshot in, proposals out."""
