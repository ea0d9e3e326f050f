"""Suppliers' specifications and labelled data, which are not ours to ship."""

import os
from pathlib import Path

import pytest


def reference_file(name):
    """The path of a reference file. Skips the calling test when there is none."""
    root = os.environ.get("TRAVELAGENT_REFERENCE_DATA")
    if not root:
        pytest.skip("TRAVELAGENT_REFERENCE_DATA does not name a folder of reference data")
    return Path(root) / name
