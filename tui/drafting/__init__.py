"""Talking to the person's own model: prompts out, checked replies in."""
