"""What the text around a formula says about it."""
