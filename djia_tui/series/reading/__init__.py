"""Users' files in, a dated series out."""
