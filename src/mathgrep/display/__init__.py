"""Results as HTML, for the web page and for Jupyter alike.

Formulas are printed from their layouts. All other text passes through templates that escape it.
"""
