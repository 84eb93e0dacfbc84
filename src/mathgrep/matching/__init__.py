"""The relations between two trees."""
