"""Wall time of the commands that read a finished run, and of a rerun with nothing to do.

python benchmarks/commands.py RUN
"""

import subprocess
import sys
import time
from pathlib import Path

COMMANDS = [
    ["examples", "{}", "however", "--limit", "20"],
    ["translations", "{}", "however", "--by", "position"],
    ["shifts", "{}", "--by", "original_language"],
    ["sample", "{}"],
    ["sql", "{}", "select sense, count(*) from target_connectives group by all"],
    ["run", "--output", "{}"],
]


def main(run: str) -> None:
    for command in COMMANDS:
        words = [word.replace("{}", run) for word in command]
        started = time.time()
        subprocess.run(
            [Path(sys.executable).with_name("discproj"), *words], check=True, capture_output=True
        )
        print(f"{command[0]:14}{time.time() - started:.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
