import ast
from collections import Counter
from pathlib import Path

import discproj_spark


def test_no_two_classes_share_a_name():
    files = Path(discproj_spark.__file__).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.parse(file.read_bytes()).body]
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert names["Entry"] == 1
    assert [name for name, times in names.items() if times > 1] == []
