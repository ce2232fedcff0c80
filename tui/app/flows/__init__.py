"""What a key sets going when it takes several steps: ask, show, then act."""
