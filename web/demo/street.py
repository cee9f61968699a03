"""The street behind every sample photo.

Houses stand on y = 0, the pavement runs down to KERB, and the road lies below it. The fault is at x = 0.
"""

from random import Random

from web.demo.canvas import Canvas

KERB = 56
LAMPLIGHT = "#ffe08a"
IRON = "#2f4050"
SHADOW = "#00000024"

_EDGE = 620  # further than any camera sees
_GARDEN = 105  # half the width of the walled garden in the middle
_WALLS = ["#d96c54", "#f2c14e", "#5fa8a0", "#f4e3c3", "#7d9cc9", "#a8504a", "#e9a08b", "#8fb573", "#6b6f9c", "#fbf3e4"]
_DOORS = ["#24535f", "#b8352f", "#33415c", "#e0922f", "#3d7a54"]
_LEAVES = [("#3f8a5a", "#5aa86b"), ("#5b9444", "#7fb356"), ("#d9822f", "#eda545"), ("#e58fa8", "#f5b8c8")]
_TRIM = "#fffaf0"


def draw_sky(canvas: Canvas, weather: Random) -> None:
    x, y = weather.uniform(-150, 150), weather.uniform(-270, -235)
    if canvas.light.dark:
        for _ in range(70):
            star = weather.uniform(-_EDGE, _EDGE), weather.uniform(-400, -150), weather.uniform(0.6, 1.5)
            canvas.oval("#ffffffc0", *star, shines=True)
    canvas.oval("#fff6d530", x, y, 28, shines=True)
    canvas.oval("#fff6d5", x, y, 17, shines=True)
    for column in range(-_EDGE, _EDGE, 210):
        x, y, size = column + weather.uniform(0, 120), weather.uniform(-310, -200), weather.uniform(11, 17)
        canvas.line("#ffffff", [(x - 2.4 * size, y), (x + 2.4 * size, y)], size * 1.2)
        canvas.oval("#ffffff", x - size * 0.7, y - size * 0.8, size * 1.3)
        canvas.oval("#ffffff", x + size, y - size * 0.5, size)


def draw_street(canvas: Canvas, place: Random) -> None:
    """Draws the same numbers from `place` in any light, so that one seed is always one street."""
    _skyline(canvas, place)
    _garden(canvas, place)
    colours = place.sample(_WALLS, len(_WALLS))
    for side in (-1, 1):
        reach = _GARDEN
        while reach < _EDGE:
            width = place.randint(105, 150)
            _house(canvas, place, reach if side > 0 else -reach - width, width, colours.pop())
            reach += width
    _ground(canvas, place)
    _hydrant(canvas, place.choice((-1, 1)) * place.uniform(190, 240))


def _skyline(canvas: Canvas, place: Random) -> None:
    drift = canvas.camera.x / 2  # far things move less as the photographer steps aside
    for x in range(-_EDGE, _EDGE, 46):
        height = place.uniform(90, 200)
        canvas.box("#b4cbdc", x + drift, -height, 48, height)


def _garden(canvas: Canvas, place: Random) -> None:
    shade, leaf = place.choice(_LEAVES)
    x, y = place.uniform(-50, 50), place.uniform(-185, -160)
    canvas.box("#6d4c3d", x - 6, y, 12, -y)
    for dx, dy, radius in ((-34, 12, 32), (34, 14, 30), (0, -10, 42), (0, 22, 28)):
        canvas.oval(shade, x + dx, y + dy, radius)
    for dx, dy, radius in ((-12, -20, 24), (-38, 4, 17), (26, 6, 15)):
        canvas.oval(leaf, x + dx, y + dy, radius)
    for bush in range(-_GARDEN, _GARDEN, 30):
        canvas.oval("#39744f", bush + 15, -86, place.uniform(15, 25))
    canvas.box(
        place.choice(["#ecdcc0", "#dfe3de", "#f0cfb4", "#b9705a", "#8d979f", "#c49a6c"]), -_GARDEN, -86, 2 * _GARDEN, 86
    )
    for course in range(6):
        y = -84 + course * 14
        canvas.box("#00000012", -_GARDEN, y, 2 * _GARDEN, 1)
        for joint in range(-_GARDEN + course % 2 * 15, _GARDEN, 30):
            canvas.box("#00000012", joint, y, 1, 14)
    canvas.box("#b8a58c", -_GARDEN, -92, 2 * _GARDEN, 8)


def _house(canvas: Canvas, place: Random, x: float, width: float, colour: str) -> None:
    floors = place.randint(1, 3)
    top = -88 - 50 * floors - place.uniform(0, 14)
    accent, roof = place.choice(_DOORS), place.choice(["#4a5468", "#8c4a3c", "#56666b"])
    canvas.box("#8a5a4a", x + width * 0.7, top - 34, 13, 34)
    canvas.box(colour, x, top, width, -top)
    canvas.box(SHADOW, x + width - 4, top, 4, -top)
    canvas.box(SHADOW, x, top, width, 9)
    if slope := place.choice([0, 20, width / 2]):
        ridge = top - 20 - slope / 3
        canvas.shape(roof, [(x - 5, top + 2), (x + slope, ridge), (x + width - slope, ridge), (x + width + 5, top + 2)])
    else:
        canvas.box(_TRIM, x - 3, top - 6, width + 6, 10)
    bays = 3 if width > 128 else 2
    for floor in range(floors):
        for bay in range(bays):
            _window(canvas, place, x + width * (bay + 0.5) / bays - 11, -122 - 50 * floor, 22, 32)
    canvas.box(_TRIM, x + 13, -62, 32, 62)
    canvas.box(accent, x + 16, -59, 26, 59)
    canvas.box("#ffffff50", x + 21, -53, 16, 16)
    canvas.oval("#f6d365", x + 37, -28, 1.8)
    _window(canvas, place, x + 58, -56, width - 74, 36)
    if place.random() < 0.5:
        _awning(canvas, x + 52, width - 62, accent)


def _window(canvas: Canvas, place: Random, x: float, y: float, width: float, height: float) -> None:
    lit = place.random() < 0.5 and canvas.light.dark
    canvas.box(_TRIM, x - 2.5, y - 2.5, width + 5, height + 5)
    canvas.box(LAMPLIGHT if lit else "#5f8aa8", x, y, width, height, shines=lit)
    canvas.shape("#ffffff30", [(x, y), (x + width, y), (x, y + height)])
    canvas.box(_TRIM, x + width / 2 - 0.7, y, 1.4, height)
    canvas.box(_TRIM, x, y + height * 0.4, width, 1.4)
    if place.random() < 0.3:
        for step in range(2, int(width), 6):
            canvas.oval("#4c9560", x + step, y + height - 1, 4)
            canvas.oval("#f25c6e", x + step, y + height - 4, 2)
        canvas.box("#7a4f3a", x - 3, y + height, width + 6, 6)


def _awning(canvas: Canvas, x: float, width: float, colour: str) -> None:
    stripe = width / 7
    for index in range(7):
        cloth = _TRIM if index % 2 else colour
        canvas.box(cloth, x + index * stripe, -70, stripe, 16)
        canvas.oval(cloth, x + (index + 0.5) * stripe, -54, stripe / 2)


def _ground(canvas: Canvas, place: Random) -> None:
    canvas.box(place.choice(["#ddd5c8", "#cfd2d1", "#d9c4ae", "#c08e78", "#aab0b3"]), -_EDGE, 0, 2 * _EDGE, KERB)
    canvas.box(SHADOW, -_EDGE, 0, 2 * _EDGE, 4)
    for x in range(-_EDGE, _EDGE, 52):
        foot = x + (x - canvas.camera.x) * 0.18
        canvas.shape("#00000018", [(x, 0), (x + 1, 0), (foot + 1.4, KERB), (foot, KERB)])
    canvas.box(place.choice(["#6b7280", "#7b7f87", "#8b9099", "#9a9ca1"]), -_EDGE, KERB, 2 * _EDGE, 400)
    canvas.box("#efebe2", -_EDGE, KERB - 5, 2 * _EDGE, 5)
    canvas.box("#a7a49d", -_EDGE, KERB, 2 * _EDGE, 8)
    canvas.box("#e8c55a", -_EDGE, KERB + 16, 2 * _EDGE, 3)
    for x in range(-_EDGE, _EDGE, 130):
        canvas.shape("#f3efe6", [(x, 196), (x + 70, 196), (x + 66, 204), (x - 4, 204)])
    for _ in range(90):
        canvas.oval("#ffffff16", place.uniform(-_EDGE, _EDGE), place.uniform(KERB + 24, 260), 2.5, 1)


def _hydrant(canvas: Canvas, x: float) -> None:
    canvas.oval(SHADOW, x + 3, 43, 15, 4)
    canvas.oval("#d6453d", x, 16, 8)
    canvas.box("#d6453d", x - 8, 16, 16, 26)
    canvas.line("#ad322e", [(x - 10, 26), (x + 10, 26)], 6)
    for y in (16, 41):
        canvas.line("#ad322e", [(x - 9, y), (x + 9, y)], 3)
    canvas.oval("#f0d9a8", x, 26, 3)


def draw_lamp(canvas: Canvas, x: float, *, lit: bool) -> None:
    if lit:
        canvas.shape(LAMPLIGHT + "2a", [(x - 9, -142), (x + 9, -142), (x + 105, 44), (x - 105, 44)], shines=True)
        canvas.oval(LAMPLIGHT + "44", x, 46, 108, 24, shines=True)
        for radius in (62, 44, 30):
            canvas.oval(LAMPLIGHT + "38", x, -156, radius, shines=True)
    canvas.oval(SHADOW, x + 3, 45, 16, 4)
    canvas.box(IRON, x - 3, -138, 6, 180)
    canvas.shape(IRON, [(x - 5, 8), (x + 5, 8), (x + 9, 45), (x - 9, 45)])
    glass = [(x - 16, -172), (x + 16, -172), (x + 10, -140), (x - 10, -140)]
    canvas.shape("#fff6cf" if lit else "#c5d8e0", glass, shines=lit)
    canvas.line(IRON, [*glass, glass[0]], 3)
    canvas.shape(IRON, [(x - 22, -171), (x, -188), (x + 22, -171)])
    canvas.oval(IRON, x, -190, 3.5)


def draw_cat(canvas: Canvas, x: float, fur: str) -> None:
    """It sits on the garden wall."""
    canvas.line(fur, [(x + 6, -94), (x + 13, -90), (x + 15, -81), (x + 12, -74)], 3.5)
    canvas.oval(fur, x, -102, 9, 11)
    canvas.oval(fur, x - 1, -116, 7.5, 6.5)
    for side in (-1, 1):
        canvas.shape(fur, [(x - 1 + side * 7.5, -117), (x - 1 + side * 7, -127), (x - 1, -120)])
        canvas.oval("#f7f3b0", x - 1 + side * 3, -116, 1.3, shines=True)
