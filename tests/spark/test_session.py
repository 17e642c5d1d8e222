import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("banner", "problem"), [(None, "holds none"), ('openjdk version "1.8.0_402"', "is Java 8")]
)
def test_a_missing_or_old_java_says_what_to_install(tmp_path, banner, problem):
    if banner:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "java").write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
        (tmp_path / "bin" / "java").chmod(0o755)
    command = [Path(sys.executable).with_name("discproj"), "run", "--output", tmp_path / "out"]
    env = os.environ | {"JAVA_HOME": str(tmp_path)}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert problem in done.stderr
    assert "openjdk-17" in done.stderr
    assert "Traceback" not in done.stderr
