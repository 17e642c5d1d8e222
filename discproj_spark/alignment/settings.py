"""The aligner's settings, apart from its code so that reading a config loads no numba."""

from pydantic import PositiveInt

from discproj_spark.settings import Settings


class AlignmentSettings(Settings):
    """The word aligner."""

    sample: PositiveInt = 120_000
    """How many sentence pairs it is trained on. The driver needs about 1 GB for each 100,000."""
    prefix: PositiveInt = 6
    """Words that agree in this many first letters count as one."""
    ibm1_rounds: PositiveInt = 2
    """EM rounds that ignore word order."""
    hmm_rounds: PositiveInt = 2
    """EM rounds of the HMM."""
