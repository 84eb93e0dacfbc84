"""Serves an index to an assistant over the Model Context Protocol."""
