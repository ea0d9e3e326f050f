"""A language model as the reader. It fills in a form, and code checks each value in it."""

from travelagent.assistant.model.client import Model, describe_failure

__all__ = ["Model", "describe_failure"]
