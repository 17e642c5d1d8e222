"""spaCy's thinc imports PyTorch wherever it is installed, which takes seconds and 600 MB."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any


class _OnFirstUse:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("torch"), name)


def defer_torch() -> None:
    """Give thinc a PyTorch that is imported when it is first used, unless thinc may want a GPU."""
    is_late = "torch" in sys.modules or "thinc" in sys.modules
    has_both = find_spec("torch") and find_spec("thinc")
    if is_late or not has_both or find_spec("cupy") or sys.platform == "darwin":
        return
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        from thinc import compat
    finally:
        del sys.modules["torch"]
    compat.torch, compat.has_torch = _OnFirstUse(), True
