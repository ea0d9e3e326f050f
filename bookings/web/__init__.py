"""The pages. Views fetch through `engine.access` and act through `services`."""
