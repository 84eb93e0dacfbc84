"""From a query to its hits, in stages.

    query ─ retrievers ─ candidates ─ scorers ─ fusion ─ collapse ─ hits

`plans` chooses the signals, `ranking` runs their retrievers and scorers and fuses the scores, and
`collapse` makes one hit of each formula, passage or document.
"""
