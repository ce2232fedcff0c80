"""What a memory's limits and the D-ND axioms find in it."""
