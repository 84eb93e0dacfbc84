"""Analyses text: its language, its tokens, and what it says about the formulas in it."""
