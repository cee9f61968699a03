"""A whole gateway in the test's own process, between the stand-in providers and a real database."""

import itertools
from contextlib import ExitStack
from functools import cache

from sqlalchemy import select

from bot.understanding import training
from core import tasks
from core.cases import amendments, dispatch
from core.cases import case as cases
from core.cases.tables import case_events
from core.evidence import gate
from core.messaging.wire import Channel
from core.people import crews, staff
from core.people.crews import Member
from core.people.tables import Role
from tests.standins import webhooks
from web.app import create_app
from web.demo.sample_photos import draw_sample
from workers.drain import drain
from workers.duties import due_work
from workers.runtime import Runtime
from workers.sender import Sender
from workers.settings import Settings
from workers.slow import SlowLane

PASSWORD = "a long test password"
_serial = itertools.count(1000)


@cache
def street_photo(seed, repaired=True):
    """No two seeds below 250 look alike, and neither do one seed's before and after."""
    return draw_sample("pothole", repaired, seed)


@cache
def _password_hash():
    return staff.hash_password(PASSWORD)


def provider_settings(providers):
    return {
        "civicline_name": "City 311",
        "civicline_public_url": webhooks.PUBLIC_URL,
        "civicline_timezone": "America/New_York",
        "civicline_sms_rate": "1000",
        "twilio_account_sid": webhooks.ACCOUNT_SID,
        "twilio_auth_token": webhooks.AUTH_TOKEN,
        "twilio_sms_from": webhooks.CITY_NUMBER,
        "twilio_whatsapp_from": webhooks.CITY_NUMBER,
        "twilio_api_url": providers.url,
        "telegram_bot_token": webhooks.BOT_TOKEN,
        "telegram_webhook_secret": webhooks.WEBHOOK_SECRET,
        "telegram_api_url": providers.url,
        "gemini_api_url": providers.url,
    }


class Town:
    """Runs the jobs itself, to the end, after each message: a test needs no sleeping, and `wait` moves the clock."""

    def __init__(self, folder, providers, model, clock, **settings):
        self.providers, self._clock = providers, clock
        self._closing = ExitStack()
        chosen = provider_settings(providers) | {"civicline_data_dir": folder} | settings
        self.runtime = self._closing.enter_context(Runtime(Settings(_env_file=None, **chosen)))
        self.database = self.runtime.database
        self.runtime.library.learn(lambda lessons: training.train(lessons) if lessons else model)
        self.app = create_app(self.runtime)
        self._sender, self._slow_lane = Sender(self.runtime), SlowLane(self.runtime)
        self._closing.callback(self._sender.close)
        self._closing.callback(self._slow_lane.close)
        self._seeds = itertools.count()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._closing.close()

    def post(self, hook):
        return self.app.test_client().post(hook.target, data=hook.body, headers=dict(hook.headers)).status_code

    def settle(self):
        for _ in range(100):
            with self.database.read() as view:
                if not due_work(view):
                    return
            drain(self.runtime)
            self._slow_lane.run_until_idle(lambda: False)
            self._sender.run_until_idle(lambda: False)
        raise AssertionError("the jobs never ran out of work")

    def wait(self, seconds):
        self._clock.shift(seconds)
        self.settle()

    def phone(self, channel="sms", handle=None):
        return Phone(self, channel, handle)

    def hire(self, department="roads", name=None, phone=None, **traits):
        phone = phone or self.phone()
        member = Member(name or f"Crew {phone.handle[-4:]}", department, phone.handle, Channel(phone.channel), **traits)
        with self.database.write() as tx:
            dispatch.import_roster(tx, self.runtime.town, [member])
        return phone

    def add_staff(self, role="supervisor", duty="always", phone=None, username=None):
        """Returns the account, which signs in with PASSWORD."""
        phone = phone or self.phone()
        with self.database.write() as tx:
            name = username or f"{role}{next(_serial)}"
            return staff.add(tx, name, Role(role), phone.handle, Channel(phone.channel), duty, _password_hash())

    def photo(self, repaired=True):
        """One that this town has not seen."""
        return street_photo(next(self._seeds), repaired)

    def report(self, address="12 Oak St", photo=None, channel="sms"):
        """Returns the resident and the case number."""
        resident = self.phone(channel)
        resident.send(f"There is a deep pothole at {address}", photo)
        return resident, self.cases()[-1].id

    def approve(self, number, member=None):
        member = member or self.add_staff(duty="never")
        with self.database.write() as tx:
            gate.approve(tx, member, number, self.case(number).proof_id)
        self.settle()

    def reassign(self, member, number, department, category=None):
        case = self.case(number)
        with self.database.write() as tx:
            crew = next(crew for crew in crews.everyone(tx) if crew.department == department)
            amendments.send_to_crew(tx, member, number, category or case.category, case.address, crew)
        self.settle()

    def cases(self):
        with self.database.read() as view:
            return cases.matching(view)[::-1]

    def case(self, number):
        with self.database.read() as view:
            return cases.get(view, number)

    def events(self, number):
        return self.rows(select(case_events).filter_by(case_id=number).order_by(case_events.c.id))

    def tasks(self):
        with self.database.read() as view:
            return tasks.waiting(view, 100)

    def rows(self, query):
        with self.database.read() as view:
            return view.run(query).all()


class Phone:
    """`town` is anything with `providers`, `post`, `settle` and `wait`."""

    def __init__(self, town, channel="sms", handle=None):
        self.town, self.channel = town, channel
        self.handle = handle or ("700555" if channel == "telegram" else "+1410555") + str(next(_serial))

    @property
    def received(self):
        return [sent for sent in self.town.providers.sent_to(self.handle) if sent.channel == self.channel]

    @property
    def inbox(self):
        return [sent.text for sent in self.received]

    def hook(self, text="", photo=None, pin=None, **fields):
        """`photo` is a file, or the name of one that the providers host."""
        providers = self.town.providers
        name = providers.host(photo) if isinstance(photo, bytes) else photo
        if self.channel == "telegram":
            update = webhooks.telegram_message(int(self.handle), text, photo_id=name, pin=pin, **fields)
            return webhooks.telegram_webhook(update)
        sender = f"whatsapp:{self.handle}" if self.channel == "whatsapp" else self.handle
        return webhooks.twilio_message(
            sender, text, media=[providers.media_url(name)] if name else (), pin=pin, **fields
        )

    def post(self, *message, **fields):
        """Deliver a message without running any job."""
        assert self.town.post(self.hook(*message, **fields)) == 204

    def send(self, text="", photo=None, pin=None, **fields):
        """Returns all that comes back."""
        seen = len(self.inbox)
        self.post(text, photo, pin, **fields)
        self.town.settle()
        if photo and self.channel == "whatsapp":
            self.town.wait(2)  # for the rest of an album
        return "\n".join(self.inbox[seen:])

    def tap(self, button):
        seen = len(self.inbox)
        assert self.town.post(webhooks.telegram_webhook(webhooks.telegram_tap(int(self.handle), button.payload))) == 204
        self.town.settle()
        return "\n".join(self.inbox[seen:])
