"""Pictures for tests to draw, and the edits by which someone might pass one off as new."""

import io
from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

SIZE = (640, 480)


def jpeg(image, quality=75, **options):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, **options)
    return file.getvalue()


def grainy(image, seed, strength, coarseness=1):
    rows, columns = image.height // coarseness, image.width // coarseness
    grain = Image.fromarray(np.random.default_rng(seed).normal(0, strength, (rows, columns)).astype(np.float32))
    levels = np.asarray(image) + np.asarray(grain.resize(image.size))[..., np.newaxis]
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def asphalt(seed, grey=95):
    return grainy(Image.new("RGB", SIZE, (grey,) * 3), seed, strength=9, coarseness=3)


@cache
def road(seed):
    """Every road has the same lane lines, and its own grain and litter. Shared, so copy it before drawing on it."""
    image, chance = asphalt(seed), Random(seed)
    pen = ImageDraw.Draw(image)
    pen.line((40, 480, 270, 0), "gold", 9)
    pen.line((620, 480, 390, 0), "white", 9)
    for _ in range(30):
        x, y = chance.randrange(640), chance.randrange(480)
        corners = [(x + chance.randint(-25, 25), y + chance.randint(-25, 25)) for _ in range(4)]
        pen.polygon(corners, (chance.randrange(256),) * 3)
    return image


def painted_over(image):
    image = image.copy()
    ImageDraw.Draw(image).ellipse((200, 200, 440, 360), (85, 85, 85))
    return image


def patched(image):
    """With sound road from elsewhere in the picture pasted over the middle."""
    image = image.copy()
    image.paste(image.crop((0, 0, 200, 160)), (220, 200))
    return image


def recoloured(image):
    return ImageEnhance.Contrast(ImageOps.colorize(image.convert("L"), "navy", "wheat")).enhance(1.4)


def screenshot(image):
    screen = Image.new("RGB", (720, 1560), "#ece5dd")
    pen = ImageDraw.Draw(screen)
    pen.rectangle((0, 0, 720, 150), "#075e54")
    for y in (200, 290, 1200, 1290, 1450):
        pen.rounded_rectangle((30, y, 600, y + 60), 14, "white")
        pen.text((45, y + 14), f"Pothole at {y} Oak St, please fix", "black", ImageFont.load_default(30))
    screen.paste(ImageOps.contain(image, (660, 700)), (30, 420))
    return screen


def with_banner(image):
    """As a camera app burns it in."""
    image = image.copy()
    pen = ImageDraw.Draw(image, "RGBA")
    pen.rectangle((0, 375, 640, 480), "#000000a0")
    words = "Baltimore, Maryland, United States 21201\nLat 39.290385 Long -76.612189\n02/01/2027 10:41 GPS Camera"
    pen.text((20, 380), words, "white", ImageFont.load_default(28))
    return image


def from_a_step_aside(image):
    """The near end of the road shifts further than the far end."""
    return image.transform(SIZE, Image.Transform.QUAD, (20, 10, 90, 470, 630, 440, 600, 30), Image.Resampling.BICUBIC)
