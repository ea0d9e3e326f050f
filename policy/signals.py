from django.dispatch import Signal

list_past_searches = Signal()
"""Receivers return up to `limit` of `PastSearch`, on which the preview replays a draft."""
