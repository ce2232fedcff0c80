"""The client's limits, as observed in version 2.1.358."""

PAD_LINES = 200
PAD_UNITS = 25_000
"""UTF-16 code units, although the client calls them bytes."""
IMPORT_HOPS = 4
INSTRUCTION_FILE_BYTES = 4 * 2**20
SKILL_TEXT_CHARACTERS = 1536
SLUG_CHARACTERS = 200
