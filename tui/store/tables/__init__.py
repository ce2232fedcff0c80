"""The tables of the state database."""
