"""Word links as Python's lists and sets."""

import numpy as np

from discproj_spark.alignment import symmetrise


def by_pair(column):
    """A column of `alignments` as a list of (source, target) for each pair."""
    return [[(link["source"], link["target"]) for link in pair] for pair in column.to_pylist()]


def grow_diag_final(forward, backward, *, both=False):
    """The kernel of that name, for one pair's sets of links."""
    shape = np.max([(0, 0), *forward, *backward], axis=0) + 1
    grids = np.zeros((2, *shape), bool)
    for grid, links in zip(grids, (forward, backward), strict=True):
        for link in links:
            grid[link] = True
    refined = symmetrise.grow_diag_final(*grids.reshape(2, -1), shape.reshape(2, 1), both)
    return [(s, t) for s, t in np.argwhere(refined.reshape(shape)).tolist()]
