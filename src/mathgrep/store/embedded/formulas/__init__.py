"""The inverted index of distinct formulas.

To know that no better formula is left, a search has to add up a million postings or more, and
combine each sum with the formula's size. tantivy takes ten times as long for the first, and its
binding cannot do the second. So the formulas lie in arrays, which kernels scan.
"""
