"""Scenes: what a picture shows, decided once for both back ends."""
