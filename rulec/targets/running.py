"""Loads the Python that rulec generates. The scorer inside rulec is that code, not another interpreter."""

from functools import lru_cache
from types import CodeType, ModuleType

_SHARED = "\n# What follows is the same for every rule.\n"


def load_module(name: str, generated: str) -> ModuleType:
    """A printer has put each name and text of the spec into this code as a checked name, a literal or a comment."""
    module = ModuleType(name)
    own, _, shared = generated.rpartition(_SHARED)
    exec(compile(own, f"<{name}>", "exec"), module.__dict__)
    exec(_compiled(shared), module.__dict__)
    return module


@lru_cache(maxsize=4)
def _compiled(shared: str) -> CodeType:
    return compile(shared, "<rulec>", "exec")
