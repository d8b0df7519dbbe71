"""The explorer's Textual widgets."""
