"""What became of each statement of a text that was rewritten."""
