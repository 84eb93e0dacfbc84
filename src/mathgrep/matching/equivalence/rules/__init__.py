"""The rules by which `reading` turns each kind of node into an expression."""
