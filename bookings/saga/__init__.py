"""Carries out what `decisions` picks: buying, looking up, and undoing."""
