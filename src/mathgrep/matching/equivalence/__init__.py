"""Whether two formulas have the same value, and the index terms that find those that may."""

from mathgrep.matching.equivalence.fingerprints import index_terms, query_terms
from mathgrep.matching.equivalence.verdicts import equivalent, matches

__all__ = ["equivalent", "index_terms", "matches", "query_terms"]
