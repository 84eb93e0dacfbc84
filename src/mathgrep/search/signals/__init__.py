"""The retrievers and scorers: one file for each kind of evidence."""
