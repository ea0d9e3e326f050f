"""The airlines: where they fly, what they charge and what they have sold."""
