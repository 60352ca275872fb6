"""`study`: comparing systems on one test set, as a TOML file describes them."""
