"""How this process was started. Nothing here imports pyspark, so it can be asked first."""

import os


def is_submitted() -> bool:
    """Whether spark-submit started this process, and so a JVM is already waiting."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_application_master() -> bool:
    """Whether this is the driver in YARN's cluster mode, in a folder that goes when it ends."""
    return is_submitted() and "APPLICATION_WEB_PROXY_BASE" in os.environ
