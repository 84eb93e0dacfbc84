"""Services for all the other packages: compiled kernels, worker processes, caches and errors."""
