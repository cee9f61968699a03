"""The operator's settings, from the environment or `.env`, checked before anything starts."""

import re
from pathlib import Path
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from phonenumbers import SUPPORTED_REGIONS
from pydantic import AfterValidator, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, SettingsConfigDict

from clients.gemini import DEFAULT_MODEL
from core.aid.emergency import EMERGENCY_NUMBERS
from core.hours import Hours
from core.town import Town
from locales.catalogs import SOURCE_LANGUAGE, languages

SHORTEST_SECRET_KEY = 32
LONGEST_QUIET_WEEK = 6 * 24 * 60  # minutes


class SettingsError(Exception):
    """Names each setting that is wrong, and never shows a value."""


def _shaped_like(pattern: str, description: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        if not re.fullmatch(pattern, value.get_secret_value() if isinstance(value, SecretStr) else value):
            raise ValueError(f"must be {description}")
        return value

    return AfterValidator(check)


Origin = Annotated[
    str,
    _shaped_like(r"https?://[^\s/?#]+(/[^\s?#]*)?", "an address such as https://line.example.org"),
    AfterValidator(lambda url: url.rstrip("/")),
]
PhoneNumber = Annotated[str, _shaped_like(r"\+[1-9]\d{6,14}|\d{5,6}", "a number such as +14105550100, or a short code")]
BotToken = Annotated[SecretStr, _shaped_like(r"\d+:[\w-]+", "the token that BotFather gave, such as 12345:AbC...")]
WebhookSecret = Annotated[SecretStr, _shaped_like(r"(?a)[\w-]{1,256}", "up to 256 letters, digits, _ and -")]
SecretKey = Annotated[
    SecretStr, _shaped_like(rf".{{{SHORTEST_SECRET_KEY},}}", f"{SHORTEST_SECRET_KEY} characters or more")
]
DatabaseUrl = Annotated[SecretStr, _shaped_like(r"postgres(ql)?(\+psycopg)?://.*", "a postgresql:// address")]
RedisUrl = Annotated[SecretStr, _shaped_like(r"(rediss?|unix)://.+", "a redis:// or rediss:// address")]
MediaUrl = Annotated[str, _shaped_like(r"file:///.+|s3://.+", "file:///a/folder or s3://bucket/prefix")]


MapLink = Annotated[str, _shaped_like(r"\S*\{place\}\S*", "an address with {place} in it")]
Templates = Annotated[
    str, _shaped_like(r"(\s*[\w-]+\s*:\s*HX\w+\s*(,|$))+", "languages and templates, as en:HX1,es:HX2")
]


def _leaves_some_hours(written: str) -> str:
    if sum(length for _, length in Hours.parse(written).spans) > LONGEST_QUIET_WEEK:
        raise ValueError('must leave time to send in, as "21:00-08:00" or "never" does')
    return written


QuietHours = Annotated[str, AfterValidator(_leaves_some_hours)]


class Settings(BaseSettings):
    """Each field is the variable of the same name in capitals."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", frozen=True
    )

    civicline_name: str = "Civicline"
    civicline_country: str = "US"
    civicline_timezone: ZoneInfo = ZoneInfo("UTC")
    civicline_language: str = SOURCE_LANGUAGE
    civicline_emergency_number: str | None = None
    civicline_quiet_hours: QuietHours = "21:00-08:00"
    civicline_map_link: MapLink = "https://maps.google.com/?q={place}"
    civicline_public_url: Origin | None = None
    civicline_data_dir: Path = Path("data")
    civicline_secret_key: SecretKey | None = None
    civicline_media_url: MediaUrl | None = None
    civicline_sms_rate: float = Field(default=1, gt=0, allow_inf_nan=False)
    civicline_min_confidence: float = Field(default=0.8, ge=0, le=1)

    database_url: DatabaseUrl | None = None
    redis_url: RedisUrl | None = None

    twilio_account_sid: str | None = None
    twilio_auth_token: SecretStr | None = None
    twilio_sms_from: PhoneNumber | None = None
    twilio_whatsapp_from: PhoneNumber | None = None
    twilio_whatsapp_buttons_template: str | None = None
    twilio_whatsapp_templates: Templates | None = None
    twilio_api_url: Origin | None = None

    telegram_bot_token: BotToken | None = None
    telegram_webhook_secret: WebhookSecret | None = None
    telegram_api_url: Origin | None = None

    nominatim_url: Origin | None = None

    gemini_api_key: SecretStr | None = None
    gemini_model: str = DEFAULT_MODEL
    gemini_api_url: Origin | None = None

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            raise SettingsError("\n".join(map(_describe, error.errors()))) from None

    @property
    def town(self) -> Town:
        return Town(
            name=self.civicline_name,
            country=self.civicline_country,
            zone=self.civicline_timezone,
            language=self.civicline_language,
            emergency_number=self.civicline_emergency_number or EMERGENCY_NUMBERS[self.civicline_country],
            public_url=self.civicline_public_url,
            quiet_hours=Hours.parse(self.civicline_quiet_hours),
            map_link=self.civicline_map_link,
            has_sms=self.twilio_sms_from is not None,
            whatsapp_templates=dict(re.findall(r"([\w-]+)\s*:\s*(\w+)", self.twilio_whatsapp_templates or "")),
            has_geocoder=self.nominatim_url is not None,
            has_vision_model=self.gemini_api_key is not None,
            min_confidence=self.civicline_min_confidence,
        )

    @field_validator("civicline_country")
    @classmethod
    def _is_a_country(cls, country: str) -> str:
        if country.upper() not in SUPPORTED_REGIONS:
            raise ValueError("must be a two-letter country code such as US")
        return country.upper()

    @field_validator("civicline_language")
    @classmethod
    def _has_a_catalog(cls, language: str) -> str:
        if language not in languages():
            raise ValueError(f"must be one of {', '.join(languages())}")
        return language

    @model_validator(mode="after")
    def _is_not_half_set(self) -> Self:
        twilio = ["twilio_account_sid", "twilio_auth_token", "civicline_public_url"]
        requires = {
            "twilio_account_sid": twilio,
            "twilio_auth_token": twilio,
            "twilio_sms_from": twilio,
            "twilio_whatsapp_from": twilio,
            "twilio_whatsapp_buttons_template": ["twilio_whatsapp_from"],
            "twilio_whatsapp_templates": ["twilio_whatsapp_from"],
            "telegram_webhook_secret": ["telegram_bot_token"],
            # Workers share no disk, so nothing may be left to the data folder.
            "redis_url": ["database_url", "civicline_secret_key", "civicline_media_url"],
        }
        missing: dict[str, str] = {}
        for name, others in requires.items():
            for other in others if getattr(self, name) else ():
                if not getattr(self, other):
                    missing.setdefault(other.upper(), f"{name.upper()} is set")
        if self.twilio_account_sid and not (self.twilio_sms_from or self.twilio_whatsapp_from):
            missing["TWILIO_SMS_FROM or TWILIO_WHATSAPP_FROM"] = "TWILIO_ACCOUNT_SID is set"
        if self.civicline_country not in EMERGENCY_NUMBERS and not self.civicline_emergency_number:
            missing["CIVICLINE_EMERGENCY_NUMBER"] = f"none is built in for {self.civicline_country}"
        if missing:
            raise ValueError("\n".join(f"{name} is needed, since {why}." for name, why in missing.items()))
        return self


def _describe(problem: ErrorDetails) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    return f"{str(problem['loc'][0]).upper()}: {message}" if problem["loc"] else message
