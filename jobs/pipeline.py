"""The entry for spark-submit. It takes the arguments of `discproj run`."""

import sys

from discproj_spark.cli import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
