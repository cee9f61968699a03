"""A plea for help gets numbers to call, a few at a time."""

from bot.dialogue.state import Plan
from bot.dialogue.turn import Turn
from bot.replies import Reply
from core.aid.directory import programmes
from core.aid.plan import STEPS_IN_A_TEXT, rank
from core.tasks import TaskKind


def give_plan(turn: Turn) -> None:
    needs, traits, earlier = list(turn.reading.needs), sorted(turn.reading.traits), turn.state.plan
    if not earlier or (earlier.needs, earlier.traits) != (needs, traits):
        turn.state.idle = None
    turn.state.plan = Plan(needs=needs, traits=traits, made_at=turn.tx.now, steps_given=0)
    continue_plan(turn)


def repeat_plan(turn: Turn) -> None:
    if plan := turn.state.plan:
        plan.made_at, plan.steps_given = turn.tx.now, 0
    continue_plan(turn)


def continue_plan(turn: Turn) -> None:
    if not (plan := turn.state.plan):
        turn.say_idly(Reply.NO_PLAN)
        return
    # Ranked as of when it was made, so that MORE neither skips nor repeats when a line closes for the day.
    steps = rank(programmes(turn.town.country).values(), plan.needs, plan.traits, plan.made_at)
    start, plan.steps_given = plan.steps_given, min(plan.steps_given + STEPS_IN_A_TEXT, len(steps))
    if not steps:
        turn.tell_staff(TaskKind.NO_AID_KNOWN)
        turn.say_idly(Reply.NO_AID_KNOWN)
    elif start == len(steps):
        turn.say_idly(Reply.NO_MORE)
    else:
        turn.say_idly(Reply.PLAN, steps=steps[start : plan.steps_given], more=plan.steps_given < len(steps))
