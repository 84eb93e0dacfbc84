"""Renders results as HTML, for both the web page and Jupyter.

Formulas are printed from their layouts. All other text passes through templates that escape it.
"""
