"""A search engine for mathematics."""
