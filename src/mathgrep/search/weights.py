"""The weights of a search by words alone. `benchmarks/train_names.py` fits and prints them."""

MATCHES = {
    "word": 1.0,
    "repeated": 0.01,
    "lent": 0.96,
    "around": 0.64,
    "subject": 0.24,
    "name": 0.38,
    "label": 0.41,
    "nearest_heading": 0.11,
    "above": 0.2,
    "opening": 0.11,
    "lead": 0.29,
    "described": 0.16,
    "inherited": 0.08,
    "whole_name": 0.56,
    "whole_heading": 0.34,
    "pair": 0.28,
    "synonym": 0.11,
}
"""What a word adds to a passage's score for each way in which it matches, in units of its IDF.
`text/marks.py` and `signals/names.py` define the ways."""

PRIOR = {
    "text": 0.1,
    "heading": -0.3,
    "definition": 0.14,
    "theorem": 0.19,
    "proof": -0.26,
    "example": -0.11,
    "exercise": -0.16,
    "solution": -0.03,
    "remark": 0.05,
    "caption": 0.02,
    "table": 0.07,
    "states": 0.27,
    "displays": 0.13,
    "calculates": 0.03,
    "named": -0.07,
    "defines": -0.12,
    "listed": 0.01,
    "length": -0.13,
    "solved": 0.09,
    "restated": 0.07,
    "cited": 0.11,
    "many": -0.05,
    "stating": 0.08,
    "deriving": -0.08,
}
"""What each trait of a passage adds to the logarithm of its prior. The prior is stored, so to
change these is to change the index's format."""

CHOICE = {
    "display": 1.0,
    "statement": 1.81,
    "relation": 0.28,
    "numeric": -1.72,
    "described": 0.46,
    "lead": 1.08,
    "close": 1.59,
    "before": 0.25,
    "after": 0.39,
    "subject": 1.61,
    "within": 0.75,
    "solved": 0.42,
    "later": -0.16,
    "size": 0.57,
}
"""What each trait of a formula counts when a passage shows one of several."""
