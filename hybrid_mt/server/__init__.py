"""`hybrid-mt serve`: translators' protocols, our own routes, and the post-editing page."""
