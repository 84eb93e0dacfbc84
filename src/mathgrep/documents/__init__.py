"""The `Document`, and the readers that make documents of files."""
