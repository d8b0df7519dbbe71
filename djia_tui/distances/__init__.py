"""The Distances protocol, the metrics, the dense matrix and nearest neighbours."""
