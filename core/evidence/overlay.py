"""Lay one photo over another, and see whether their pixels agree. Loads OpenCV, so import it late.

A copy fits its original by a shift, a turn, a mirroring and a zoom, down to the grain of the asphalt. A second photo of
the same spot does not: the camera has moved, so near and far things have shifted by different amounts.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from core.evidence.features import Array, Features, evened, relief, turns

_FINGERPRINT_DISTANCE = 16  # bits of the 64; generous, since it only picks what the pixels are asked about
_DESCRIPTOR_DISTANCE = 64  # bits of the 256
_TURN_TOLERANCE = 15  # degrees
_FEWEST_CORNERS = 6
_LARGEST_ZOOM = 3.5

_TILE = 16  # pixels
_TILE_CORRELATION = 0.65
_FLAT = 0.1  # of evened relief: a border or paint, with nothing to correlate
_FAINT = 0.8  # grey levels of relief that compression can wipe out, so a tile this faint is no witness against a copy
_LEAST_OVERLAP = 0.3  # of the picture that shows less of the scene
_LEAST_AGREEING = 1 / 3  # of the overlap: more than a camera app's banner covers
_MOST_DIFFERING = 0.25  # of the tiles that either agree or differ: room for a patch pasted in


def is_copy(photo: Features, other: Features) -> bool:
    return _fits_edge_to_edge(photo, other) or any(
        _fits(photo.grey(), other.grey(), placing) for placing in _placings(photo, other)
    )


def _fits_edge_to_edge(photo: Features, other: Features) -> bool:
    """In the turn that the fingerprints suggest. This needs no corners, and allows for stretching."""
    distances = [((variant ^ other.fingerprints[0]) % 2**64).bit_count() for variant in photo.fingerprints]
    turn = distances.index(min(distances))
    if distances[turn] > _FINGERPRINT_DISTANCE:
        return False
    under = other.grey()
    over = cv2.resize(turns(photo.grey())[turn], under.shape[::-1])
    return _agree(over, under, overlap=np.ones_like(under))


def _placings(photo: Features, other: Features) -> Iterator[Array]:
    """Matrices that take the photo's pixels to the other's: at most one as it is, and one mirrored."""
    if min(len(photo.corners), len(other.corners)) < _FEWEST_CORNERS:
        return
    for descriptor, hand in (("descriptor", 1), ("mirrored_descriptor", -1)):
        ours, theirs = _matches(photo.corners[descriptor], other.corners["descriptor"])
        ours, theirs = photo.corners[ours], other.corners[theirs]
        alike = _turned_alike(theirs["angle"] - hand * ours["angle"])
        if len(alike) < _FEWEST_CORNERS:
            continue
        start = ours["position"][alike] * np.array((hand, 1), np.float32)
        placing, fitting = cv2.estimateAffinePartial2D(start, theirs["position"][alike], maxIters=300)
        if np.count_nonzero(fitting) >= _FEWEST_CORNERS and 1 / _LARGEST_ZOOM < _zoom(placing) < _LARGEST_ZOOM:
            yield placing * (hand, 1, 1)


def _matches(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """Indices of the corners that look alike, each used once."""
    distances, nearest = (
        column.ravel() for column in cv2.batchDistance(ours, theirs, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=1)
    )
    best_first = distances.argsort(kind="stable")[: np.count_nonzero(distances <= _DESCRIPTOR_DISTANCE)]
    matched, first_use = np.unique(nearest[best_first], return_index=True)
    return best_first[first_use], matched


def _turned_alike(degrees: Array) -> Array:
    """Indices of the largest group of matches that agree on the turn. Chance matches point every way."""
    candidates = np.arange(0, 360, 5)[:, np.newaxis]
    near = np.abs((degrees.astype(int) - candidates + 180) % 360 - 180) <= _TURN_TOLERANCE
    return np.flatnonzero(near[near.sum(axis=1).argmax()])


def _zoom(placing: Array) -> float:
    return math.hypot(*placing[0, :2])


def _fits(over: Array, under: Array, placing: Array) -> bool:
    # The picture that shows the scene in more pixels is shrunk, since enlarging the other would add no detail.
    if _zoom(placing) > 1:
        over, under, placing = under, over, cv2.invertAffineTransform(placing)
    zoom, size = _zoom(placing), under.shape[::-1]
    overlap = cv2.warpAffine(np.ones_like(over), placing, size, flags=cv2.INTER_NEAREST)
    if np.count_nonzero(overlap) < _LEAST_OVERLAP * min(under.size, over.size * zoom**2):
        return False
    smoothed = cv2.GaussianBlur(over, (0, 0), 0.5 * math.sqrt(max(zoom**-2 - 1, 0.01)))  # or shrinking would alias
    return _agree(cv2.warpAffine(smoothed, placing, size, borderMode=cv2.BORDER_REPLICATE), under, overlap)


def _agree(over: Array, under: Array, overlap: Array) -> bool:
    """Tile by tile, and by correlation, so that neither a painted patch nor a change of colour hides a copy."""
    reliefs = [relief(grey, smoothing=1.2, reach=3) for grey in (over, under)]
    ours, theirs = (evened(each, reach=3, noise=0.5) for each in reliefs)
    our_spread, their_spread = np.sqrt(_tiled(ours * ours)), np.sqrt(_tiled(theirs * theirs))
    correlated = _tiled(ours * theirs) > _TILE_CORRELATION * our_spread * their_spread
    inside = _tiled(overlap) == 1
    agreeing = inside & correlated & (np.minimum(our_spread, their_spread) > _FLAT)
    differing = inside & ~correlated & (np.minimum(*(_tiled(np.abs(each)) for each in reliefs)) > _FAINT)
    agree, differ = agreeing.sum(), differing.sum()
    return bool(agree > _LEAST_AGREEING * inside.sum() and differ <= _MOST_DIFFERING * (agree + differ))


def _tiled(values: Array) -> Array:
    """The mean of each whole tile."""
    rows, columns = (side // _TILE for side in values.shape)
    return np.asarray(values[: rows * _TILE, : columns * _TILE].reshape(rows, _TILE, columns, _TILE).mean(axis=(1, 3)))
