"""From files and records to the store."""
