"""Chooses the searches for a whole trip, and turns the planner's answers into options."""
