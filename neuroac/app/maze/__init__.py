"""The water-maze page."""
