"""One module for each node of the flow. Each node audits its input, its rule and its verdict."""
