"""The one place where settings become real parts. Each is built when first used."""

import secrets
from contextlib import ExitStack, suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, Self

from sqlalchemy import URL

from channels.adapter import Adapter
from channels.simulator import SimulatorAdapter
from core.evidence.checks import Examiner
from core.evidence.verdict import VisionModel
from core.messaging.attachments import Media
from core.messaging.wire import Channel
from core.places.geocoder import Geocoder
from core.storage.database import Database
from core.storage.migrate import migrate
from workers.intake import Intake
from workers.links import Links
from workers.settings import Settings

if TYPE_CHECKING:
    from channels.telegram import TelegramAdapter
    from workers.library import Library


class Runtime:
    """SDKs are imported where they are wired: each takes up to half a second, and few commands need them."""

    def __init__(self, settings: Settings, simulator: SimulatorAdapter | None = None) -> None:
        self.settings = settings
        self.town = settings.town
        self.simulator = simulator
        self._resources = ExitStack()
        self.database = Database(settings.database_url.get_secret_value() if settings.database_url else self._sqlite())
        self._resources.callback(self.database.close)
        migrate(self.database)
        self.intake = Intake(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._resources.close()

    def warm_up(self) -> None:
        """Build every part now, so that a fault stops the start and the first message waits for nothing."""
        _ = self.links, self.media, self.adapters, self.vision, self.geocoder, self.library.current()

    @cached_property
    def secret_key(self) -> str:
        if self.settings.civicline_secret_key:
            return self.settings.civicline_secret_key.get_secret_value()
        path = self._data_dir() / "secret_key"
        if not path.exists():
            # Linked into place whole, so that two first starts agree on one key.
            with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
                print(secrets.token_hex(32), file=draft, flush=True)
                path.hardlink_to(draft.name)
        return path.read_text().strip()

    @cached_property
    def links(self) -> Links:
        return Links(self.secret_key, self.town.public_url)

    @cached_property
    def media(self) -> Media:
        from clients.media import MediaStore

        return MediaStore(self.settings.civicline_media_url or (self._data_dir() / "media").as_uri())

    @cached_property
    def library(self) -> "Library":
        from workers.library import Library

        return Library(self.database)

    @cached_property
    def examiner(self) -> Examiner:
        from core.evidence.fingerprints import Fingerprints

        return Examiner(self.media, Fingerprints(), self.town.zone)

    @cached_property
    def geocoder(self) -> Geocoder | None:
        if not (url := self.settings.nominatim_url):
            return None
        from clients.nominatim import Nominatim

        contact = self.town.public_url or "no public address"
        return Nominatim(url=url, country=self.town.country, user_agent=f"Civicline/{version('civicline')} ({contact})")

    @cached_property
    def adapters(self) -> dict[Channel, Adapter]:
        """Beside pretend phones there is no real channel, whatever the settings say."""
        if self.simulator:
            return {Channel.SIMULATOR: self.simulator}
        settings = self.settings
        wired = {
            Channel.SMS: settings.twilio_sms_from and self.twilio,
            Channel.WHATSAPP: settings.twilio_whatsapp_from and self.twilio,
            Channel.TELEGRAM: self.telegram,
        }
        return {channel: adapter for channel, adapter in wired.items() if adapter}

    @cached_property
    def twilio(self) -> Adapter | None:
        settings = self.settings
        if self.simulator or not (settings.twilio_account_sid and settings.twilio_auth_token and self.town.public_url):
            return None
        from channels.twilio import TwilioAdapter

        adapter = TwilioAdapter(
            account_sid=settings.twilio_account_sid,
            auth_token=settings.twilio_auth_token.get_secret_value(),
            public_url=self.town.public_url,
            sms_from=settings.twilio_sms_from,
            whatsapp_from=settings.twilio_whatsapp_from,
            api_url=settings.twilio_api_url,
            buttons_template=settings.twilio_whatsapp_buttons_template,
        )
        self._resources.callback(adapter.close)
        return adapter

    @cached_property
    def telegram(self) -> "TelegramAdapter | None":
        token, secret = self.settings.telegram_bot_token, self.settings.telegram_webhook_secret
        if self.simulator or not token:
            return None
        from channels.telegram import TelegramAdapter

        adapter = TelegramAdapter(
            token=token.get_secret_value(),
            webhook_secret=secret.get_secret_value() if secret else None,
            api_url=self.settings.telegram_api_url,
        )
        self._resources.callback(adapter.close)
        return adapter

    @cached_property
    def vision(self) -> VisionModel | None:
        if not (key := self.settings.gemini_api_key):
            return None
        from clients.gemini import GeminiVision

        settings = self.settings
        return GeminiVision(
            api_key=key.get_secret_value(), model=settings.gemini_model, api_url=settings.gemini_api_url
        )

    def _data_dir(self) -> Path:
        folder = self.settings.civicline_data_dir.expanduser().absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def _sqlite(self) -> URL:
        path = self._data_dir() / "civicline.db"
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its journal files the same mode
        return URL.create("sqlite", database=str(path))
