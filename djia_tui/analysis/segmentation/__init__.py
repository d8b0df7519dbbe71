"""Where a series of levels changes its behaviour. `changes.find_changes` is the way in."""
