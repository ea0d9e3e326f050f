"""The export's format, and how to check it. Nothing here uses Django, a database or a network.

Files that were written once must verify for ever, so what version 1 hashes, signs and derives
never changes. A change is a new `schema_version`, beside this one.
"""
