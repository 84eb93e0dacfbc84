"""Prints a layout as LaTeX or MathML."""
