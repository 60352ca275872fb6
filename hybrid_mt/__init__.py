"""Domain-adapted phrase-based translation with a neural joint model."""
