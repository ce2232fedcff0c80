"""A text as words, terms, quantities and vectors, which every model here starts from."""
