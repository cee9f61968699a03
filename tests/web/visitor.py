"""A staff member's browser, without the browser: it fills in the forms that are really on the page."""

import io
from html.parser import HTMLParser

from tests.town import PASSWORD


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.status, self.headers, self.html = response.status_code, response.headers, response.text
        self.path = response.request.path
        self.tags, self.forms, self._words = [], {}, []
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.append((tag, attrs))
        if tag == "form":
            self._fields = self.forms.setdefault(attrs.get("action", self.path), {})
        elif tag == "input" and "name" in attrs:
            self._fields[attrs["name"]] = attrs.get("value", "")
        elif tag == "select":
            self._select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._select not in self._fields):
            self._fields[self._select] = attrs["value"]

    def handle_data(self, data):
        self._words.append(data)

    def all(self, tag, attribute, **matching):
        found = (attrs for name, attrs in self.tags if name == tag and matching.items() <= attrs.items())
        return [attrs[attribute] for attrs in found if attribute in attrs]

    def form(self, ending):
        """The action and the fields of the form whose action ends so, or None."""
        return next(((action, fields) for action, fields in self.forms.items() if action.endswith(ending)), None)


class Visitor:
    def __init__(self, app, origin="https://localhost"):
        self.client, self._origin = app.test_client(), origin

    def open(self, path):
        return Page(self.client.get(path, base_url=self._origin, follow_redirects=True))

    def post(self, path, **fields):
        data = {name: (io.BytesIO(each), "photo") if isinstance(each, bytes) else each for name, each in fields.items()}
        return Page(self.client.post(path, base_url=self._origin, data=data, follow_redirects=True))

    def submit(self, page, ending, **typed):
        action, fields = page.form(ending)
        return self.post(action, **fields | typed)

    def token(self):
        return self.open("/cases").all("input", "value", name="csrf_token")[0]

    def sign_in(self, username, password=PASSWORD):
        return self.submit(self.open("/sign-in"), "/sign-in", username=username, password=password)


def signed_in(town, role="supervisor", **account):
    visitor = Visitor(town.app)
    visitor.member = town.add_staff(role, **account)
    assert visitor.sign_in(visitor.member.username).path == "/cases"
    return visitor
