"""Files that a client sends to be translated whole, and fetches later."""
