"""Flat shapes, seen through a camera and in a given light."""

import cmath
import io
import math
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageColor, ImageDraw

SIZE = (640, 480)
_OVERSAMPLING = 3  # Pillow draws hard edges; shrinking a larger drawing smooths them
_CIRCLE = [cmath.rect(1, math.tau * step / 36) for step in range(36)]

Spot = tuple[float, float]


class Camera(NamedTuple):
    x: float  # the spot in the middle of the picture
    y: float
    zoom: float
    tilt: float  # radians
    slant: float  # how much further off the street is for each step to the right, as a share of its distance


class Light(NamedTuple):
    zenith: str
    horizon: str
    tint: str  # multiplies the colour of everything that does not shine
    dark: bool = False


class Canvas:
    """Colours are "#rrggbb" or "#rrggbbaa". The y axis points down."""

    def __init__(self, camera: Camera, light: Light) -> None:
        self.camera = camera
        self.light = light
        width, height = (side * _OVERSAMPLING for side in SIZE)
        self._middle = complex(width, height) / 2
        self._lens = cmath.rect(camera.zoom * _OVERSAMPLING, camera.tilt)
        self._image = _sky(light).resize((width, height), Image.Resampling.NEAREST)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def shape(self, colour: str, corners: Iterable[Spot], *, shines: bool = False) -> None:
        self._draw.polygon(self._project(corners), self._lit(colour, shines))

    def box(self, colour: str, x: float, y: float, width: float, height: float, *, shines: bool = False) -> None:
        self.shape(colour, [(x, y), (x + width, y), (x + width, y + height), (x, y + height)], shines=shines)

    def oval(self, colour: str, x: float, y: float, rx: float, ry: float = 0, *, shines: bool = False) -> None:
        """A circle, unless `ry` is given."""
        self.shape(colour, [(x + rx * at.real, y + (ry or rx) * at.imag) for at in _CIRCLE], shines=shines)

    def line(self, colour: str, path: list[Spot], width: float, *, shines: bool = False) -> None:
        self._draw.line(self._project(path), self._lit(colour, shines), round(width * abs(self._lens)))
        for x, y in path:
            self.oval(colour, x, y, width / 2, shines=shines)

    def jpeg(self, weather: Random) -> bytes:
        """The finished picture, with cloud shadows and grain of its own, as no two real photos share theirs."""
        image = self._image.reduce(_OVERSAMPLING)
        for (columns, rows), darkest in (((8, 6), 222), ((160, 120), 236)):
            patches = Image.frombytes("L", (columns, rows), bytes(weather.choices((darkest, 255), k=columns * rows)))
            image = ImageChops.multiply(image, patches.resize(SIZE, Image.Resampling.BICUBIC).convert("RGB"))
        file = io.BytesIO()
        image.save(file, "JPEG", quality=90, subsampling=0)
        return file.getvalue()

    def _project(self, spots: Iterable[Spot]) -> list[Spot]:
        offsets = (complex(x - self.camera.x, y - self.camera.y) for x, y in spots)
        seen = (offset / (1 + self.camera.slant * offset.real) * self._lens + self._middle for offset in offsets)
        return [(at.real, at.imag) for at in seen]

    def _lit(self, colour: str, shines: bool) -> tuple[int, ...]:
        levels = ImageColor.getrgb(colour)
        if shines:
            return levels
        tint = (*ImageColor.getrgb(self.light.tint), 255)
        return tuple(level * share // 255 for level, share in zip(levels, tint, strict=False))


def _sky(light: Light) -> Image.Image:
    """One pixel wide."""
    ends = Image.new("RGB", (1, 3), light.horizon)
    ends.putpixel((0, 0), ImageColor.getrgb(light.zenith))
    return ends.resize((1, 256), Image.Resampling.BILINEAR)
