"""The action registry, and the keys that a person has given to its actions."""
