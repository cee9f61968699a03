"""What every provider's webhooks need read in the same way."""

from channels.adapter import Webhook
from core.messaging.wire import MediaKind, Point

KINDS_BY_FAMILY = {"image": MediaKind.PHOTO, "audio": MediaKind.VOICE, "video": MediaKind.VIDEO}


def header(hook: Webhook, name: str) -> str:
    """A header's value whatever the case of its name, or an empty string."""
    wanted = name.lower()
    return next((value for key, value in hook.headers.items() if key.lower() == wanted), "")


def point_on_earth(lat: str | float, lon: str | float) -> Point | None:
    try:
        point = Point(float(lat), float(lon))
    except ValueError:
        return None
    return point if abs(point.lat) <= 90 and abs(point.lon) <= 180 else None  # NaN fails both tests


def media_kind(content_type: str) -> MediaKind:
    family, _, subtype = content_type.lower().partition("/")
    return MediaKind.OTHER if subtype.startswith("svg") else KINDS_BY_FAMILY.get(family, MediaKind.OTHER)
