"""The kinds of fault, and who puts each right."""

from typing import NamedTuple


class Category(NamedTuple):
    department: str
    has_photo_proof: bool = True


CATEGORIES = {
    "road": Category("roads"),
    "sidewalk": Category("roads"),
    "streetlight": Category("lighting"),
    "power": Category("lighting"),
    "traffic_signal": Category("traffic"),
    "sign": Category("traffic"),
    "drainage": Category("drainage"),
    "sewer": Category("drainage"),
    "water": Category("water"),
    "waste": Category("sanitation"),
    "graffiti": Category("sanitation"),
    "tree": Category("parks"),
    "park": Category("parks"),
    "vehicle": Category("enforcement"),
    "noise": Category("enforcement", has_photo_proof=False),
    "animal": Category("enforcement"),
}
DEPARTMENTS = tuple(dict.fromkeys(category.department for category in CATEGORIES.values()))
