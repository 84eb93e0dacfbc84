"""From LaTeX, plain text or MathML to a layout, and from the layout to a tree."""
