"""Which neighbourhood and postcode a point is in, judged by the nearest middle."""

import math

import numpy as np

from bot.places.index import Index
from core.messaging.wire import Point


class Areas:
    def __init__(self, index: Index) -> None:
        postcodes = [key for key in index.areas if any(map(str.isdecimal, key)) and len(key) <= 8]
        neighbourhoods = sorted(index.areas.keys() - postcodes)
        self._layers = [
            (keys, np.array([index.areas[key] for key in keys])) for keys in (neighbourhoods, postcodes) if keys
        ]

    def nearest(self, point: Point) -> list[str]:
        squeeze = (1, math.cos(math.radians(point.lat)) ** 2)
        return [keys[int((((middles - point) ** 2) @ squeeze).argmin())] for keys, middles in self._layers]
