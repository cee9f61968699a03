"""Drawn stand-ins for photos of a fault and of its repair, so that the demo needs no camera."""

import math
from collections.abc import Callable
from random import Random

from web.demo.canvas import Camera, Canvas, Light, Spot
from web.demo.street import IRON, KERB, SHADOW, draw_cat, draw_lamp, draw_sky, draw_street

_DAY = [
    Light("#6db7ea", "#d9f0fa", "#ffffff"),
    Light("#8fc4e6", "#fdeccd", "#fff6e6"),
    Light("#9db4c8", "#e6edf0", "#eaf0f7"),
    Light("#f2a98a", "#fde6b8", "#ffe6cf"),
]
_NIGHT = [
    Light("#1b2452", "#55589a", "#7880b4", dark=True),
    Light("#2d2a63", "#c9788a", "#8f82b0", dark=True),
    Light("#12304f", "#3f7896", "#6f8ab0", dark=True),
]


def draw_sample(scene: str, repaired: bool, seed: int) -> bytes:
    """A 640 x 480 JPEG of one of SCENES. The seed picks the street, which is the same before and after."""
    draw_subject, height = _SUBJECTS[scene]
    place, visit = Random(f"{scene} {seed}"), Random(f"{scene} {seed} {repaired}")
    first_light, second_light = place.sample(_NIGHT if scene == "streetlight" else _DAY, 2)
    side = place.choice((-1, 1))
    # The crew stands closer and on the other side, or the evidence gate would take its photo for a copy.
    if repaired:
        canvas = Canvas(_aim(visit, -side, height, zoom=visit.uniform(1.25, 1.45)), second_light)
    else:
        canvas = Canvas(_aim(visit, side, height, zoom=visit.uniform(1.0, 1.2)), first_light)
    draw_sky(canvas, visit)
    draw_street(canvas, place)
    draw_cat(canvas, visit.choice((-1, 1)) * visit.uniform(55, 88), place.choice(["#33333d", "#e08a3c", "#8a8f9c"]))
    if scene != "streetlight":
        draw_lamp(canvas, side * place.uniform(125, 160), lit=False)
    draw_subject(canvas, place, repaired)
    return canvas.jpeg(visit)


def _aim(visit: Random, side: int, height: float, zoom: float) -> Camera:
    return Camera(
        x=side * visit.uniform(15, 120),
        y=height + visit.uniform(-30, 30),
        zoom=zoom,
        tilt=visit.uniform(-0.035, 0.035),
        slant=-side * visit.uniform(0.0003, 0.0006),
    )


def _pothole(canvas: Canvas, place: Random, repaired: bool) -> None:
    y = 128
    if repaired:
        patch: list[Spot] = [(-84, y - 32), (84, y - 32), (100, y + 34), (-100, y + 34)]
        canvas.shape("#454b57", patch)
        canvas.line("#343943", [*patch, patch[0]], 2.5)
        for _ in range(50):
            canvas.oval("#ffffff1c", place.uniform(-80, 80), y + place.uniform(-27, 29), 1.8, 0.9)
        return
    reaches = [(math.tau * step / 18, place.uniform(0.8, 1.1)) for step in range(18)]
    rim = [(78 * reach * math.cos(angle), 29 * reach * math.sin(angle)) for angle, reach in reaches]
    for dx, dy in rim[::2]:
        crack = [(dx * out + place.uniform(-6, 6), y + dy * out + place.uniform(-3, 3)) for out in (0.9, 1.25, 1.55)]
        canvas.line("#3c414b", crack, 1.5)
    canvas.shape("#b4b5b8", [(dx * 1.08, y + dy * 1.12) for dx, dy in rim])
    canvas.shape("#4f4339", [(dx, y + dy) for dx, dy in rim])
    canvas.shape("#24252b", [(dx * 0.9, y + 6 + dy * 0.76) for dx, dy in rim])
    canvas.oval("#6f9ab8", 4, y + 12, 42, 10)
    canvas.line("#d5e9f5", [(-16, y + 10), (10, y + 10)], 1.6)
    for dx, dy in place.sample(rim, 9):
        canvas.oval("#464b55", dx * 1.3, y + dy * 1.35, place.uniform(3, 6), 2.8)


def _streetlight(canvas: Canvas, place: Random, repaired: bool) -> None:
    draw_lamp(canvas, 0, lit=repaired)
    if repaired:
        return
    hole: list[Spot] = [(-11, -169), (-2, -164), (5, -171), (7, -161), (13, -158), (5, -153), (4, -143), (-3, -151)]
    canvas.shape("#161a26", [*hole, (-10, -148), (-7, -158)])
    for _ in range(9):
        x, y = place.uniform(-42, 42), place.uniform(24, 48)
        canvas.shape("#c4d4f0", [(x, y), (x + place.uniform(5, 9), y + 1), (x + 2, y - 4)], shines=True)


def _waste(canvas: Canvas, place: Random, repaired: bool) -> None:
    canvas.oval(SHADOW, 3, 32, 32, 6)
    canvas.shape("#2f8060", [(-25, -34), (25, -34), (20, 31), (-20, 31)])
    for rib in (-11, 0, 11):
        canvas.line("#25684e", [(rib, -22), (rib * 0.85, 20)], 3)
    if repaired:
        canvas.line("#25684e", [(-25, -36), (25, -36)], 7)
        canvas.line(IRON, [(-7, -42), (7, -42)], 3)
        return
    _bag(canvas, "#e9ecef", 0, -34, 19)
    canvas.line("#25684e", [(-25, -34), (25, -34)], 5)
    canvas.shape("#c99a5f", [(48, -14), (92, -8), (88, 34), (44, 30)])
    canvas.shape("#e0b67e", [(48, -14), (92, -8), (106, -22), (62, -28)])
    for foot in ((-48, 20), (-80, 32), (36, 34), (-32, 42), (74, 46)):
        _bag(canvas, place.choice(["#2e333d", "#3e4654", "#3c6ea5"]), *foot, place.uniform(19, 26))
    for _ in range(18):
        x, y = place.uniform(-125, 125), place.uniform(44, 88)
        scrap = place.choice(["#ffffff", "#e4572e", "#f4d35e", "#7cc6a4"])
        canvas.line(scrap, [(x, y), (x + place.uniform(4, 9), y + place.uniform(-4, 4))], place.uniform(3, 5))


def _bag(canvas: Canvas, colour: str, x: float, base: float, size: float) -> None:
    neck = base - size * 1.5
    canvas.oval(colour, x, base - size * 0.55, size, size * 0.75)
    canvas.shape(colour, [(x - size * 0.8, base - size), (x, neck - 2), (x + size * 0.8, base - size)])
    canvas.shape(colour, [(x, neck + 3), (x - 8, neck - 8), (x, neck - 6), (x + 7, neck - 10)])
    canvas.oval("#ffffff30", x - size * 0.45, base - size * 0.7, size * 0.14, size * 0.3)


def _graffiti(canvas: Canvas, place: Random, repaired: bool) -> None:
    if repaired:
        canvas.box("#ffffff48", -96, -79, 192, 74)  # fresh paint never quite matches
        return
    sprays = place.sample(["#e6337f", "#20a4d8", "#7b3fd1", "#f28f1c", "#35b558"], 3)
    loops, slant = place.uniform(4, 6), place.uniform(-8, 8)
    heights = [place.uniform(10, 25) for _ in range(7)]
    scrawl = []
    for step in range(81):
        along = step / 80
        turn = along * loops * math.tau
        rise = heights[int(along * loops)] * math.sin(turn)
        scrawl.append((-72 + 140 * along + 13 * math.cos(turn) + rise * 0.3, -48 - rise + slant * (along - 0.5)))
    for x, y in place.sample(scrawl, 7):
        canvas.line(sprays[0], [(x, y), (x, min(y + place.uniform(14, 30), -5))], 1.8)
    canvas.line("#26233a", scrawl, 9)
    canvas.line(sprays[0], scrawl, 5.5)
    canvas.line(sprays[1], [(-84, -12), (-30, -19), (-40, -9), (70, -17), (60, -23)], 4)
    for dx, dy in ((9, 0), (3, 9), (-7, 6)):
        canvas.line(sprays[2], [(88 - dx, -68 - dy), (88 + dx, -68 + dy)], 3)


def _drain(canvas: Canvas, place: Random, repaired: bool) -> None:
    top = KERB + 9
    if not repaired:
        _puddle(canvas, place, "#8fb4c4ee", top + 38, 190, 42)
    canvas.box("#1d2027", -40, KERB, 80, 8)
    canvas.shape("#a9adb3", [(-50, top), (50, top), (60, top + 38), (-60, top + 38)])
    canvas.shape("#1d2027", [(-45, top + 3), (45, top + 3), (53, top + 34), (-53, top + 34)])
    for bar in range(-36, 37, 12):
        canvas.line("#7c828c", [(bar, top + 4), (bar * 1.18, top + 33)], 4.5)
    if repaired:
        return
    canvas.oval("#5a4632", 0, top + 20, 46, 14)
    for _ in range(70):
        x, y = place.gauss(0, 32), top + place.gauss(20, 9)
        dx, dy = place.uniform(6, 10), place.uniform(-4, 4)
        leaf = place.choice(["#c8742b", "#e0a23a", "#8f4f24", "#a8402e", "#7a8a3a"])
        canvas.shape(leaf, [(x - dx, y - dy), (x, y - 4), (x + dx, y + dy), (x, y + 4)])


def _burst_main(canvas: Canvas, place: Random, repaired: bool) -> None:
    y = 132
    if repaired:
        trench: list[Spot] = [(-120, y - 22), (120, y - 22), (134, y + 24), (-134, y + 24)]
        canvas.shape("#454b57", trench)
        canvas.line("#343943", [*trench, trench[0]], 2.5)
        canvas.oval("#2b3038", 0, y, 24, 10)
        canvas.oval("#3f7fc4", 0, y - 1, 19, 7.5)  # the cover of the new valve
        return
    _puddle(canvas, place, "#79b2d8dd", y + 4, 200, 48)
    canvas.oval("#3a3630", 0, y, 46, 14)
    for _ in range(26):
        reach, height = place.uniform(-85, 85), place.uniform(80, 175)
        arc = [(reach * step / 12, y - height * math.sin(math.pi * step / 14)) for step in range(13)]
        canvas.line(place.choice(["#e6f5ffb0", "#a9d8f5b0"]), arc, place.uniform(2, 5))
    for _ in range(60):
        canvas.oval("#ffffffd0", place.gauss(0, 50), y - place.uniform(0, 190), place.uniform(1, 3))
    for x in range(-36, 37, 12):
        canvas.oval("#f4fbff", x, y + place.uniform(-6, 2), place.uniform(9, 14), 8)


def _puddle(canvas: Canvas, place: Random, colour: str, y: float, rx: float, ry: float) -> None:
    swell = place.uniform(0, math.tau)
    reaches = [(math.tau * step / 60, 0.92 + 0.08 * math.sin(swell + math.tau * step / 12)) for step in range(60)]
    canvas.shape(colour, [(rx * reach * math.cos(angle), y + ry * reach * math.sin(angle)) for angle, reach in reaches])
    for _ in range(14):
        x, level = place.uniform(-0.7, 0.6) * rx, y + place.uniform(-0.5, 0.6) * ry
        canvas.line("#ffffff60", [(x, level), (x + place.uniform(12, 30), level)], 1.5)


# How each scene's subject is drawn, and the height at which the camera is aimed.
_SUBJECTS: dict[str, tuple[Callable[[Canvas, Random, bool], None], float]] = {
    "pothole": (_pothole, 32),
    "streetlight": (_streetlight, -75),
    "waste": (_waste, -50),
    "graffiti": (_graffiti, -70),
    "drain": (_drain, 10),
    "burst": (_burst_main, 15),
}
SCENES = tuple(_SUBJECTS)
