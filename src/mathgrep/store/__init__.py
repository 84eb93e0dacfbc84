"""Keeps terms and records, and returns candidates. It knows no mathematics."""
