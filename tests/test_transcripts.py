"""Whole conversations, as files that a caseworker could review. A missing or an extra message fails.

    resident > a text [photo before] [pin 39.3,-76.6]     what a phone sends
    resident < a reply                                    what it gets; an indented line continues a text
    * roads crew: crew                                    something that happens; see `Play.happen`

A phone is on SMS unless its name ends in `@whatsapp` or `@telegram`. REWRITE_TRANSCRIPTS=1 saves what was really said.
"""

import os
import re
from collections import defaultdict
from pathlib import Path

import pytest

from core.cases import lifecycle
from core.cases.moves import Outcome
from core.evidence import gate
from tests.streets import import_streets

TRANSCRIPTS = sorted(Path(__file__).with_name("transcripts").glob("*.txt"))
SENT = re.compile(r"(\S+) > ?(.*)")
RECEIVED = re.compile(r"\S+ <|    ")


class Play:
    def __init__(self, town):
        self.town = town
        self.phones = {}
        self.photos = defaultdict(town.photo)
        self.seen = defaultdict(int)

    def phone(self, name):
        if name not in self.phones:
            self.phones[name] = self.town.phone(name.partition("@")[2] or "sms")
        return self.phones[name]

    def run(self, script):
        for line in script.splitlines():
            if RECEIVED.match(line):
                continue
            yield line
            if line.startswith("* "):
                self.happen(line[2:])
            elif sent := SENT.fullmatch(line):
                self.send(*sent.groups())
            self.town.settle()
            yield from self.news(first=line.split(" ")[0])

    def send(self, name, message):
        photo, pin = re.search(r"\[photo (\w+)]", message), re.search(r"\[pin (\S+),(\S+)]", message)
        phone = self.phone(name)
        if tapped := re.fullmatch(r"\[tap (.+)]", message):
            phone.tap(next(b for sent in reversed(phone.received) for b in sent.buttons if b.label == tapped[1]))
        else:
            text = re.sub(r" ?\[.*?]", "", message).strip()
            phone.send(text, photo and self.photos[photo[1]], pin and (float(pin[1]), float(pin[2])))

    def happen(self, line):
        town = self.town
        what, _, words = line.partition(": ")
        match what.split():
            case [department, "crew"]:
                town.hire(department, words, self.phone(words))
            case [role, "on", "duty"]:
                town.add_staff(role, "always", self.phone(words))
            case [role, "off", "duty"]:
                town.add_staff(role, "never", self.phone(words))
            case ["the", "town", "has", "a", "street", "list"]:
                import_streets(town, town.runtime.settings.civicline_data_dir)
            case [hours, "hours", "pass"]:
                for _ in range(2 * int(hours)):
                    town.wait(1800)
            case [minutes, "minutes", "pass"]:
                town.wait(60 * int(minutes))
            case ["the", "model", "says", "yes"]:
                town.providers.model_says()
            case ["the", "model", "wants", shot]:
                town.providers.model_says(action="request_evidence", evidence_quality="insufficient", show=shot)
            case ["staff", "approve" | "refuse" as decision, number]:
                member, case = town.add_staff(duty="never"), town.case(int(number))
                with town.database.write() as tx:
                    getattr(gate, decision)(tx, member, case.id, case.proof_id, words)
            case ["staff", "close", number, "as", outcome]:
                member = town.add_staff(duty="never")
                with town.database.write() as tx:
                    lifecycle.close(tx, member, int(number), Outcome(outcome), words)
            case ["case", number, "is", status]:
                assert town.case(int(number)).status == status, line
            case ["staff", "have", "a", kind, "task"]:
                assert kind in [task.kind for task in town.tasks()], line
            case _:
                raise ValueError(f"not a stage direction: {line}")

    def news(self, first):
        for name in sorted(self.phones, key=lambda name: name != first):
            for sent in self.phones[name].received[self.seen[name] :]:
                self.seen[name] += 1
                extras = ["[photo]"] * bool(sent.photo or sent.media_url) + [f"[{b.label}]" for b in sent.buttons]
                yield " ".join([f"{name} <", sent.text.replace("\n", "\n    "), *extras])


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_transcript(path, make_town):
    script = path.read_text(encoding="utf-8")
    town = make_town(gemini_api_key="made-up") if "* the model" in script else make_town()
    played = "".join(f"{line}\n" for line in Play(town).run(script))
    if os.environ.get("REWRITE_TRANSCRIPTS"):
        path.write_text(played, encoding="utf-8")
    else:
        assert played == script
