"""What long work runs on: progress and cancellation, threads, the cache, memory limits and numba."""
