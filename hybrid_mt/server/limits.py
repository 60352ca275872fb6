"""How much the server takes. docs/serving.md states the main limits."""

MOST_BODY_BYTES = 1_000_000
MOST_UPLOAD_BYTES = 50_000_000
MOST_CHARACTERS = 100_000  # In all the texts of one request, or in a file's paragraph.
MOST_TEXTS = 1000
MOST_ALTERNATIVES = 20
MOST_CORRECTION_CHARACTERS = 10_000  # On each side.
MOST_TERM_CHARACTERS = 1000

BODY_SECONDS = 60  # For a request's body to arrive.

# Beyond these, a request gets 429.
MOST_REQUESTS = 128
MOST_HELD_BYTES = 200_000_000
MOST_WAITING_CHARACTERS = 1_000_000
