"""From a layout back to LaTeX or MathML."""
