"""Glossaries: reading them, finding their terms in a text, and the forms that a term may take."""
