"""Finding what is not prose in a text. `finding.py` lists the finders, one for each kind."""
