"""Each runtime finds its agents, reads their memory and says how text is filed in it."""
