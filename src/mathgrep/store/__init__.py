"""Where an index is kept: one protocol and two engines, which know no mathematics."""
