"""The weights of a search by words alone. `benchmarks/train_names.py` fits and prints them."""

MATCHES = {
    "word": 1.0,
    "repeated": 0.1,
    "frequent": 0.0,
    "lent": 0.88,
    "around": 0.7,
    "subject": 0.2,
    "name": 0.48,
    "label": 0.5,
    "nearest_heading": 0.06,
    "above": 0.25,
    "opening": 0.08,
    "lead": 0.28,
    "close": 0.02,
    "described": 0.07,
    "inherited": 0.23,
    "whole_name": 0.39,
    "whole_heading": 0.24,
    "whole_description": 0.03,
    "pair": 0.33,
    "synonym": 0.19,
}
"""What a word adds to a passage's score for each way in which it matches, in units of its IDF."""

PRIOR = {
    "heading": -0.3,
    "definition": 0.1,
    "theorem": 0.1,
    "exercise": -0.3,
    "states": 0.25,
    "displays": 0.2,
    "length": -0.1,
}
"""What each trait of a passage adds to the logarithm of its prior. The prior is stored, so to
change these is to change the index's format."""

CHOICE = {"display": 2.0, "statement": 1.0, "lead": 1.0, "described": 1.0, "later": -0.5}
"""What each trait of a formula counts when a passage shows one of several."""
