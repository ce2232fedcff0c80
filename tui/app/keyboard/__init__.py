"""From a key in the terminal, or a line of the palette, to an action."""
