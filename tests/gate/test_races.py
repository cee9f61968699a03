"""Two workers, a staff member and a late verdict, all at one case at once."""

from contextlib import suppress
from itertools import pairwise

from core.cases import reporters
from core.cases.case import NotAllowed
from core.cases.moves import MOVES
from core.evidence import gate
from core.evidence.verdict import Verdict
from core.messaging.inbox import SHARDS
from core.messaging.wire import Channel, Sender
from core.people import conversations
from tests.programs import at_once
from tests.standins.providers import APPROVAL
from workers.drain import drain

ROUNDS = 12


def race(town, other_worker, crew, supervisor, round_):
    agrees, number = town.report(f"{round_ + 1}00 Oak St", town.photo(repaired=False))
    objects = town.phone()
    with town.database.write() as tx:
        reporters.add(
            tx, number, conversations.identify(tx, Sender(Channel.SMS, objects.handle, objects.handle)), (0, 0)
        )
    crew.send(f"done {number}", town.photo())
    proof_id = town.case(number).proof_id
    agrees.post("yes"), objects.post("no")

    def work(worker, shards):
        return lambda: [drain(worker.runtime, shard) for shard in shards]

    def staff_approve():
        with suppress(NotAllowed), other_worker.database.write() as tx:
            gate.approve(tx, supervisor, number, proof_id)

    def late_verdict():
        with town.database.write() as tx:
            gate.hear_model(tx, town.runtime.town, proof_id, Verdict.model_validate(APPROVAL, strict=False), True)

    shards = list(range(SHARDS))
    racers = [work(town, shards), work(other_worker, shards[::-1]), late_verdict]
    at_once(*racers, *[staff_approve] * (round_ % 2))
    town.settle()
    return number, agrees, objects


def test_a_no_outweighs_every_yes_but_staffs_whatever_the_order(make_town, database_settings, tmp_path):
    town, other_worker = (make_town(civicline_data_dir=tmp_path / "data", **database_settings) for _ in range(2))
    crew, supervisor = town.hire(), town.add_staff()
    for round_ in range(ROUNDS):
        number, agrees, objects = race(town, other_worker, crew, supervisor, round_)
        case, events = town.case(number), town.events(number)

        assert (case.status, case.verified_by) in [("assigned", None), ("resolved", "staff")]
        assert [event.event for event in events].count("verified") <= 1
        for earlier, later in pairwise(events):
            assert MOVES.get((earlier.status, later.event), earlier.status) == later.status
        assert sum("Sorry about that" in text for text in objects.inbox) == 1
        assert len(agrees.inbox) >= 3
    assert {task.kind for task in town.tasks()} <= {"dispute"}


def test_two_workers_handle_each_message_once_and_in_order(make_town, database_settings, tmp_path):
    town, other_worker = (make_town(civicline_data_dir=tmp_path / "data", **database_settings) for _ in range(2))
    town.hire()
    residents = [town.phone() for _ in range(30)]
    for text in ("there is a pothole", "{}00 Oak St", "STATUS"):
        for number, resident in enumerate(residents, 1):
            resident.post(text.format(number))
    at_once(town.settle, other_worker.settle)
    town.settle()
    assert len(town.cases()) == 30
    for resident in residents:
        assert [text.split()[0][:1] for text in resident.inbox[-2:]] == ["R", "#"]
        assert len(set(resident.inbox)) == len(resident.inbox)
