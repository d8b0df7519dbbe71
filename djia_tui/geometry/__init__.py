"""Arrays in, arrays out: windows, distances, trees, maps and their measures."""
