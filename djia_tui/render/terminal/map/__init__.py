"""Maps, alone or side by side, and what surrounds them."""
