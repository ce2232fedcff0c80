"""The values that the history holds."""
