"""Files that several agents load: one owner for each proposal."""
