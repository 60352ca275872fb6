"""Reading a source word as parts, or as another form, that a system knows better."""
