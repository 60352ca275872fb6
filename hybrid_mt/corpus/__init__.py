"""Reading and cleaning parallel text."""
