"""The Textual stylesheets and themes."""
