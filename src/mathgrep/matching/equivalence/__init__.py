"""Decides whether two formulas have the same value, and makes the terms that find candidates."""

from mathgrep.matching.equivalence.candidates import Lookup, lookups
from mathgrep.matching.equivalence.fingerprints import index_terms
from mathgrep.matching.equivalence.verdicts import equivalent, judge, matches

__all__ = ["Lookup", "equivalent", "index_terms", "judge", "lookups", "matches"]
