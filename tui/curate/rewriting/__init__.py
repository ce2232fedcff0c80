"""Rewrites by an agent or a model, put up for review."""
