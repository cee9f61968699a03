"""Is this photo a copy of one that we have seen?

A fingerprint is quick enough to try against every photo ever stored, and finds whole copies, turned or mirrored.
Features also find cropped, framed and painted-over copies, among the few photos that are worth a closer look.

numpy and OpenCV are imported where they are used, so that a process which sees no photo never loads them. Every
function that takes `Picture.features` raises ValueError for bytes that are something else.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

COPY_DISTANCE = 6  # bits of the 64; nearly all copies differ by 5 or fewer, and two stretches of one road by 8 or more


def variants(features: bytes) -> list[int]:
    """The photo's fingerprint under all eight turns and mirrorings, its own first."""
    from core.evidence.features import Features

    return list(Features.unpack(features).fingerprints)


def near(variants: Sequence[int], known: "NDArray[np.int64]") -> list[int]:
    """The indexes of the known fingerprints that are near enough to any variant to be of a copy, nearest first."""
    import numpy as np

    # Unsigned, since numpy counts the bits of a negative number's magnitude.
    distances = np.min([np.bitwise_count((known ^ variant).view(np.uint64)) for variant in variants], axis=0)
    return sorted(np.flatnonzero(distances <= COPY_DISTANCE).tolist(), key=distances.__getitem__)


def is_copy(features: bytes, other_features: bytes) -> bool:
    """Edited or not."""
    from core.evidence import overlay
    from core.evidence.features import Features

    return overlay.is_copy(Features.unpack(features), Features.unpack(other_features))
