"""How likely a translation is to be close to what a translator would write."""
