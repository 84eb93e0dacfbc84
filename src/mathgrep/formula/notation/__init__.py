"""The tables of signs, fonts and commands. A new spelling is one more row in one of them."""
