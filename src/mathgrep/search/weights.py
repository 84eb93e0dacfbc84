"""The weights of a search by words alone. `benchmarks/train_names.py` fits and prints them."""

MATCHES = {
    "word": 1.0,
    "repeated": 0.01,
    "lent": 0.99,
    "around": 0.67,
    "subject": 0.29,
    "name": 0.53,
    "label": 0.58,
    "nearest_heading": 0.12,
    "above": 0.26,
    "opening": 0.14,
    "lead": 0.3,
    "described": 0.02,
    "inherited": 0.11,
    "whole_name": 0.38,
    "whole_heading": 0.28,
    "pair": 0.3,
    "synonym": 0.33,
}
"""What a word adds to a passage's score for each way in which it matches, in units of its IDF.
`text/marks.py` and `signals/names.py` define the ways."""

PRIOR = {
    "text": 0.08,
    "heading": -0.3,
    "definition": 0.17,
    "theorem": 0.17,
    "proof": 0.0,
    "example": -0.03,
    "exercise": -0.13,
    "solution": -0.02,
    "remark": 0.0,
    "caption": -0.07,
    "table": 0.03,
    "states": 0.24,
    "displays": 0.19,
    "calculates": 0.04,
    "named": -0.18,
    "defines": -0.12,
    "listed": 0.07,
    "lateness": 0.03,
    "length": -0.11,
    "solved": 0.07,
    "restated": 0.06,
    "cited": 0.11,
    "many": -0.02,
    "stating": 0.09,
    "deriving": -0.07,
}
"""What each trait of a passage adds to the logarithm of its prior. The prior is stored, so to
change these is to change the index's format."""

CHOICE = {
    "display": 1.27,
    "statement": 2.05,
    "relation": -0.07,
    "numeric": -1.77,
    "described": 0.4,
    "lead": 1.23,
    "close": 1.17,
    "before": 0.72,
    "after": 0.33,
    "subject": 1.65,
    "within": 0.9,
    "solved": 0.56,
    "later": -0.2,
    "size": 0.23,
}
"""What each trait of a formula counts when a passage shows one of several."""
