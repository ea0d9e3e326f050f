"""Runs an export's recorded inputs through today's decisions. No database, model or supplier."""

from bookings.replay.comparison import Difference, Replay
from bookings.replay.standing import standing_after

__all__ = ["Difference", "Replay", "standing_after"]
