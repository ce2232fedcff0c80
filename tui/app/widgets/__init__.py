"""Widgets own drawing."""
