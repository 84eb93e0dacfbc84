"""One file format each, to documents. Readers find formulas; they do not parse them."""
