"""How much the post-editing page takes. docs/serving.md states the first three."""

MOST_DOCUMENTS = 200
MOST_STORED_BYTES = 1_000_000_000  # Of all the documents' files.
MOST_SEGMENTS = 50_000  # In one document.
MOST_DRAFTS_AT_ONCE = 100
