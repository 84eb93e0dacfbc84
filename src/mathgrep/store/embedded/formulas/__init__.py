"""The inverted index of distinct formulas.

To know that no better formula is left, a search has to add up a million postings or more, and
divide each formula's sum by a function of its size. tantivy's Python binding has no way to score
like that, so the postings are kept in arrays, which kernels scan.
"""
