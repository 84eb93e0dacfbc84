"""Runs of topics, and their scores against judgments, in the formats of TREC and ARQMath."""
