"""What every room runs on: compiled kernels, worker processes, caches and errors."""
