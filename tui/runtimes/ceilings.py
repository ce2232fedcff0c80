"""Sevenfold's own limits on what it reads. Each is far above real use; docs/files.md lists them."""

FILE_BYTES = 16 * 2**20
FILE_LINES = 500_000
FOLDER_DEPTH = 16
FOLDERS = 20_000
"""In one walk."""
NESTING = 100
"""Levels of JSON or YAML."""
YAML_CHARACTERS = 100_000
YAML_VALUES = 100_000
"""With every alias written out."""
IMPORTS = 1000
"""In one file."""
PARAGRAPH_CHARACTERS = 100_000
"""A longer one is searched for imports as plain text, code spans and all."""
PINS = 1000
PINNED_BYTES = 16 * 2**20
