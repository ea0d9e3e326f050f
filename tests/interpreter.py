"""A pytest plug-in that spares CPython work which has nothing to do with any test."""

import gc
import sys

import pytest

FRAME_SLOTS = 2**17


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Run everything beneath one very large frame.

    CPython keeps frames in blocks of 16 KB, and maps or unmaps one whenever the stack crosses a
    block's edge, which a loop inside Django does thousands of times. A frame that is too large for
    a block gets one of the next power of two, whose spare half holds all the frames after it.
    """
    others = config.pluginmanager.subset_hook_caller("pytest_cmdline_main", [sys.modules[__name__]])
    return others(config=config)


pytest_cmdline_main.__code__ = pytest_cmdline_main.__code__.replace(co_stacksize=FRAME_SLOTS)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and test cases live as long as the run, so the garbage collector passes them by."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        # A full collection walks the whole gazetteer, and by default there is one every few tests.
        gc.set_threshold(50_000, 20, 100)
        gc.enable()


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish():
    """One collection finds what the tests left unclosed. pytest would then make five more."""
    gc.collect()
    gc.freeze()
