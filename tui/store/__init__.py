"""The only code that writes memory, and the history of every write."""
