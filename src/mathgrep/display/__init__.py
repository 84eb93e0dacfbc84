"""Renders results as HTML, for both the web page and Jupyter.

Formulas are written anew as MathML. All other text passes through templates that escape it.
"""
