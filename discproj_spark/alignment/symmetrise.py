"""Joining an aligner's two directions with Moses' heuristics (Koehn, Och & Marcu 2003)."""

import numpy as np

from discproj_spark.alignment.hmm import kernel
from discproj_spark.text.ragged import Bools, Ints

# Moses' order, sides before corners. The result depends on it.
_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


@kernel
def grow_diag_final(forward: Bools, backward: Bools, lengths: Ints, both: bool = False) -> Bools:
    """The intersection of the directions, grown towards their union. Each is a flag by cell.

    `forward` gives each target word at most one link, and `backward` each source word. The final
    step adds links of which one word is still unlinked, or `both` (grow-diag-final-and).
    """
    links, first = forward & backward, 0
    for pair in range(lengths.shape[1]):
        height, width = lengths[0, pair], lengths[1, pair]
        sources, targets = np.zeros(height, np.bool_), np.zeros(width, np.bool_)
        cells, size = np.empty(height * width, np.int64), 0  # All that are or may become links.
        for cell in range(first, first + height * width):
            if links[cell] | forward[cell] | backward[cell]:
                cells[size], size = cell, size + 1
                if links[cell]:
                    sources[(cell - first) // width] = targets[(cell - first) % width] = True
        growing = True
        while growing:
            growing = False
            for cell in cells[:size]:
                row, column = divmod(cell - first, width)
                for down, right in _NEIGHBOURS:
                    s, t, near = row + down, column + right, cell + down * width + right
                    inside = links[cell] and 0 <= s < height and 0 <= t < width
                    if inside and forward[near] | backward[near] and not sources[s] & targets[t]:
                        links[near] = sources[s] = targets[t] = growing = True
        for direction in (backward, forward):
            for cell in cells[:size]:
                s, t = divmod(cell - first, width)
                taken = sources[s] | targets[t] if both else sources[s] & targets[t]
                if direction[cell] and not taken:
                    links[cell] = sources[s] = targets[t] = True
        first += height * width
    return links
