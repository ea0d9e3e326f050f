#!/usr/bin/env python
"""The same as the installed `travelagent` command."""

from travelagent.cli import main

if __name__ == "__main__":
    main()
