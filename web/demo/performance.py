"""Playing a scenario on the pretend phones, and holding the case to what the script says of it."""

import io

from PIL import Image, ImageOps

from bot.replies import DIFFERENT, Reply
from core.cases import duplicates, lifecycle, reporters
from core.cases.case import Case, NotAllowed
from core.cases.moves import Outcome
from core.cases.priority import explain
from core.evidence import gate
from core.people import conversations
from web.console import labels
from web.demo.script import Photo, Remark, Says, Scenario, StaffApprove, Step
from web.demo.town import PretendPhone, PretendTown


class OffScript(Exception):
    """The town did not do what the scenario says. The message says what it did."""


class Performance:
    """Its residents are new to the town, so that nothing which was said before can colour it."""

    def __init__(self, town: PretendTown, scenario: Scenario) -> None:
        self._town = town
        self._fault = town.samples.fresh(scenario.scene, repaired=False)
        self._last_photo = b""
        speakers = dict.fromkeys(step.who for step in scenario.steps if isinstance(step, Says) and step.who != "crew")
        self.residents = {who: town.new_resident(who) for who in speakers}

    def worded(self, step: Says) -> str:
        return step.text.format(job=self.case().id) if "{job}" in step.text else step.text

    def take(self, step: Step) -> None:
        """Returns once the town has done all that follows from it."""
        match step:
            case Says():
                self._say(step)
            case StaffApprove():
                self._approve()
            case Remark():
                self._check(step)
        self._town.wait_until_idle()

    def case(self) -> Case:
        with self._town.runtime.database.read() as view:
            own = reporters.recent(view, conversations.person_at(view, self.residents["resident"].conversation_id))
        if not own:
            raise OffScript("No case was opened.")
        return own[-1].case

    def ending(self) -> str:
        case = self.case()
        verified = f", verified by {labels.VERIFIED_BY[case.verified_by]}" if case.verified_by else ""
        priority = f"Priority {case.priority}: {'; '.join(explain(case.reasons))}."
        return f"#{case.id} at {case.address}: {labels.STATUS[case.status].lower()}{verified}. {priority}"

    def _say(self, step: Says) -> None:
        town, owner = self._town, "crew" if step.who == "crew" else "resident"
        if owner == "resident":
            town.phones[owner] = self.residents[step.who]
        town.send(owner, self.worded(step), self._photo(step.photo) if step.photo else None)
        if step.who == "resident":
            self._keep_to_own_case(self.residents[step.who])

    def _keep_to_own_case(self, resident: PretendPhone) -> None:
        """A visitor to the demo may have left a report open at the same spot. The supervisor closes that one."""
        self._town.wait_until_idle()
        with self._town.runtime.database.read() as view:
            question = resident.open_question(view)
        if not question or question.kind != Reply.SAME_ONE:
            return
        self._town.send("resident", str(question.options.index(DIFFERENT) + 1))
        self._town.wait_until_idle()
        case = self.case()
        assert case.category and case.location
        with self._town.runtime.database.write() as tx:
            for twin in duplicates.near(tx, case.category, case.location):
                if twin.id != case.id:
                    lifecycle.close(tx, self._town.supervisor, twin.id, Outcome.DUPLICATE, "A newer report covers it.")

    def _photo(self, photo: Photo) -> bytes:
        samples = self._town.samples
        match photo:
            case Photo.FAULT | Photo.RESIDENTS:
                return samples.file(self._fault)
            case Photo.DOCTORED:
                return _mirrored_and_cropped(samples.file(self._fault))
            case Photo.REPAIR:
                with self._town.runtime.database.read() as view:
                    self._last_photo = samples.file(samples.repair_of(view, self.case()))
                return self._last_photo
            case Photo.LAST_AGAIN:
                return self._last_photo

    def _approve(self) -> None:
        case = self.case()
        if not case.proof_id:
            raise OffScript(f"#{case.id} has no photo to approve.")
        try:
            with self._town.runtime.database.write() as tx:
                gate.approve(tx, self._town.supervisor, case.id, case.proof_id)
        except NotAllowed as refusal:
            raise OffScript(str(refusal)) from None

    def _check(self, remark: Remark) -> None:
        case = self.case()
        with self._town.runtime.database.read() as view:
            found = case._asdict() | {"reporters": len(reporters.of_case(view, case.id))}
        for fact, expected in remark.facts.items():
            if found[fact] != expected:
                raise OffScript(f"#{case.id} should have {fact} {expected}, but has {found[fact]}.")


def _mirrored_and_cropped(photo: bytes) -> bytes:
    edited = io.BytesIO()
    ImageOps.crop(ImageOps.mirror(Image.open(io.BytesIO(photo))), 40).save(edited, "JPEG", quality=70)
    return edited.getvalue()
