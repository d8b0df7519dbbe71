"""From a column of numbers to a Series: its kind, its order and its oddities."""
