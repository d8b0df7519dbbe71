"""The regimes' charts and tables, and the view that lays them out."""
