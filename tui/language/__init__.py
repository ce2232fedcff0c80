"""What a text says: small trained models and pure functions, with no knowledge of files."""
