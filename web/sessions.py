"""The session cookie, and who it says is signed in."""

from dataclasses import dataclass
from datetime import timedelta

from flask import Flask, Request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_login import LoginManager, current_user

from core.people import staff
from core.people.staff import StaffMember
from web.context import runtime
from workers.runtime import Runtime

LIFETIME = timedelta(hours=12)
WEBHOOKS = "/webhooks/"


@dataclass(frozen=True, slots=True)
class Account:
    """A staff member as Flask-Login wants one."""

    member: StaffMember
    is_active = True
    is_authenticated = True
    is_anonymous = False

    def get_id(self) -> str:
        return f"{self.member.id}:{self.member.session_stamp}"


class _SessionsExceptForWebhooks(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return None if request.path.startswith(WEBHOOKS) else super().open_session(app, request)


def install(app: Flask, gateway: Runtime) -> None:
    app.secret_key = gateway.secret_key
    app.session_interface = _SessionsExceptForWebhooks()
    app.config.update(
        SESSION_COOKIE_NAME="civicline",
        SESSION_COOKIE_HTTPONLY=True,
        SESSION_COOKIE_SAMESITE="Lax",  # Strict would sign out whoever follows the link in a page
        # By the public URL, since behind a proxy every request looks like plain HTTP.
        SESSION_COOKIE_SECURE=(gateway.town.public_url or "").startswith("https:"),
        PERMANENT_SESSION_LIFETIME=LIFETIME,
    )
    logins = LoginManager()
    logins.session_protection = None  # it ties a session to an IP address, and a phone's keeps changing
    logins.user_loader(_load_account)
    # Not `init_app`, which adds a hook to every response for a remember-me cookie that we do not offer.
    app.login_manager = logins  # type: ignore[attr-defined]


def is_signed_in() -> bool:
    return bool(current_user.is_authenticated)


def signed_in_member() -> StaffMember:
    member: StaffMember = current_user.member
    return member


def _load_account(account_id: str) -> Account | None:
    staff_id, _, stamp = account_id.partition(":")
    with runtime().database.read() as view:
        member = staff.get(view, int(staff_id))
    return Account(member) if member and member.session_stamp == stamp else None
