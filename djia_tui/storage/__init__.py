"""Stored formats: view.json, sweep.csv and exports."""
