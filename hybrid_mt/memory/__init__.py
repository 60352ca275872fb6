"""The translation memory, and finding a sentence's closest pairs in it."""
