"""Glossary terms and corrected terms, as the search takes them."""
