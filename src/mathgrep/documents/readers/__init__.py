"""Each reader turns one file format into documents. It finds formulas but does not parse them."""
