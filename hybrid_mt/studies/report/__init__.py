"""What a study reports, from its stored results alone."""
