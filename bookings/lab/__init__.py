"""The demo's failure lab: runs the product and a baseline agent against the same fault."""
