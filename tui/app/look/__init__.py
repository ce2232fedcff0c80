"""How the app looks: its themes, and what it does in a terminal that lacks colours or symbols."""
