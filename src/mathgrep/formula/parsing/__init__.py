"""Parses LaTeX, plain text or MathML into a layout, and the layout into a tree."""
