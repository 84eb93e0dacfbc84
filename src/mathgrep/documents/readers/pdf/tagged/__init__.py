"""Takes the MathML or TeX that a PDF gives for a formula, in place of what its glyphs suggest.

marked     the marked content of a page, from pdfium
tree       the formulas in the structure tree, from pypdf
sources    tells TeX from a description, and divides a source into its rows
placing    puts those formulas among the page's words
"""
