"""Pure functions from the core's values to rows of text."""
