"""Decides whether two formulas have the same value, and makes the terms that find candidates."""

from mathgrep.matching.equivalence.fingerprints import index_terms, query_terms
from mathgrep.matching.equivalence.verdicts import equivalent, matches

__all__ = ["equivalent", "index_terms", "matches", "query_terms"]
