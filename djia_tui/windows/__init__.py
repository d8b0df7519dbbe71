"""The objects that are compared: the WindowSet, normalisations and selections."""
