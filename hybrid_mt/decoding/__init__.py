"""The embedded decoder, moses.ini files, and tuning."""
