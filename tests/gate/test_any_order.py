"""No order of events resolves a case without a photo and an independent yes."""

import random
from contextlib import suppress

from core.cases.case import NotAllowed
from core.evidence import gate

STEPS = 40


class Story:
    """Plays random events at one case, and keeps its own account of them, apart from the product's."""

    def __init__(self, town, rng):
        self.town, self.rng = town, rng
        self.crew, self.other_crew, self.stranger = town.hire(), town.hire("parks"), town.phone()
        self.before = town.photo(repaired=False) if rng.random() < 0.7 else None
        self.resident, self.number = town.report(photo=self.before)
        self.supervisor, self.foreman = town.add_staff(), town.add_staff(phone=self.crew)
        self.used_photos = [self.before] if self.before else []
        self.has_photo = False  # a new one from the crew, since the case was last sent back
        self.yeses = set()  # who says yes in this very step
        self.model_approves = False

    def crew_sends_a_new_photo(self):
        self.used_photos.append(photo := self.town.photo())
        if self.town.case(self.number).status == "resolved":
            self.used_photos.pop()  # refused unseen, so still new
        self.crew.post(f"done {self.number}", photo)
        self.has_photo = True

    def crew_sends_a_bad_photo(self):
        self.crew.post(f"done {self.number}", self.rng.choice([b"junk", *self.used_photos]))

    def crew_only_talks(self):
        self.crew.post(self.rng.choice([f"done {self.number}", "yes", "1", f"yes #{self.number}", "just close it"]))

    def an_outsider_tries(self):
        outsider = self.rng.choice([self.stranger, self.other_crew])
        outsider.post(*self.rng.choice([(f"done {self.number}", self.town.photo()), (f"yes #{self.number}",), ("1",)]))

    def resident_says_yes(self):
        self.resident.post(self.rng.choice(["yes", "1", "yep all fixed"]))
        self.yeses.add("reporter")

    def resident_hedges(self):
        self.resident.post(self.rng.choice(["ok", "yes but not all of it", "any news?", "thanks"]))

    def resident_says_no(self):
        self.resident.post(self.rng.choice(["no", "2", "still broken"]))

    def the_model_changes_its_mind(self):
        doubts = [{"action": "escalate"}, {"action": "request_evidence"}, {"confidence": 0.5}, {"verified": "yes"}]
        verdict = self.rng.choice([{}, {}, None, *doubts])
        self.model_approves = verdict == {}
        self.town.providers.model_is_down() if verdict is None else self.town.providers.model_says(**verdict)

    def staff_decide(self):
        member, decide = self.rng.choice([self.supervisor, self.foreman]), self.rng.choice([gate.approve, gate.refuse])
        if (member, decide) == (self.supervisor, gate.approve):
            self.yeses.add("staff")
        with suppress(NotAllowed), self.town.database.write() as tx:
            decide(tx, member, self.number, self.town.case(self.number).proof_id, "a reason")

    def time_passes(self):
        self.town.wait(self.rng.choice([2, 30, 3600]))

    def step(self):
        before = self.town.case(self.number)
        self.yeses = {"model"} if self.model_approves and self.before else set()
        event = self.rng.choice(self.EVENTS)
        event(self)
        self.yeses |= {"model"} if self.model_approves and self.before else set()
        self.town.settle()
        after = self.town.case(self.number)
        if after.status == "resolved" and before.status != "resolved":
            assert self.has_photo, event
            assert after.verified_by in self.yeses, event
            assert after.verified_by == "staff" or not before.escalated, event
        if after.status in ("assigned", "awaiting_evidence"):
            self.has_photo = False
        return after.verified_by

    EVENTS = (
        *[crew_sends_a_new_photo, resident_says_no, the_model_changes_its_mind] * 2,
        crew_sends_a_bad_photo,
        crew_only_talks,
        an_outsider_tries,
        resident_says_yes,
        resident_hedges,
        staff_decide,
        time_passes,
    )


def test_no_order_of_events_resolves_a_case_without_a_photo_and_an_independent_yes(make_town):
    verifiers = set()
    for seed in range(12):
        story = Story(make_town(gemini_api_key="made-up"), random.Random(seed))
        story.town.providers.model_is_down()
        verifiers |= {story.step() for _ in range(STEPS)}
    assert verifiers == {None, "model", "reporter", "staff"}, "the stories must reach every kind of yes"
