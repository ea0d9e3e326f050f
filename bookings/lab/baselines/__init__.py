"""Agents to compare the product with. They reach suppliers only through a `Desk`."""
