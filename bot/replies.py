"""What the dialogues have to say, beside the notices that the rules send."""

from enum import StrEnum


class Reply(StrEnum):
    MENU = "menu"
    NOT_UNDERSTOOD = "not_understood"
    STILL_NOT_UNDERSTOOD = "still_not_understood"
    CANNOT_READ = "cannot_read"
    PHOTO_LOST = "photo_lost"
    STARTED = "started"
    PERSON_ASKED_FOR = "person_asked_for"
    NO_ALERTS = "no_alerts"
    WHICH_LANGUAGE = "which_language"
    LANGUAGE_SET = "language_set"
    OLD_BUTTON = "old_button"
    # Reporting a fault.
    WHAT_PROBLEM = "what_problem"
    WHICH_CATEGORY = "which_category"
    WHERE = "where"
    WHICH_PLACE = "which_place"
    SAME_ONE = "same_one"
    DRAFT_DROPPED = "draft_dropped"
    CASE_OPENED = "case_opened"
    FOLLOWING = "following"
    SMS_AGREED = "sms_agreed"
    # Following up.
    WHICH_REPORT = "which_report"
    CORRECTED = "corrected"
    ADDED = "added"
    CASE_STATUS = "case_status"
    NO_CASES = "no_cases"
    NOTE_PASSED_ON = "note_passed_on"
    # Saying whether it is fixed.
    CONFIRMATION_NOTED = "confirmation_noted"
    CREW_SENT_BACK = "crew_sent_back"
    DISPUTE_NOTED = "dispute_noted"
    # Aid.
    PLAN = "plan"
    NO_PLAN = "no_plan"
    NO_MORE = "no_more"
    NO_AID_KNOWN = "no_aid_known"
    # Crews.
    JOB_LIST = "job_list"
    NO_JOBS = "no_jobs"
    JOB_MENU = "job_menu"
    ACCEPTED = "accepted"
    ON_SITE_NOTED = "on_site_noted"
    PIN_NOTED = "pin_noted"
    WHY_HOLD = "why_hold"
    HOLD_UNTIL = "hold_until"
    HELD = "held"
    HANDED_BACK = "handed_back"
    LEFT_TO_SUPERVISOR = "left_to_supervisor"
    NO_SUCH_JOB = "no_such_job"
    WHICH_JOB = "which_job"
    PHOTO_WANTED = "photo_wanted"
    DONE_NOTED = "done_noted"
    SHARE_NUMBER = "share_number"
    JOINED = "joined"
    JOINED_CREW = "joined_crew"
    BAD_CODE = "bad_code"
    NOT_ON_ROSTER = "not_on_roster"


class HoldReason(StrEnum):
    NEEDS_PARTS = "needs_parts"
    NO_ACCESS = "no_access"
    WEATHER = "weather"


SOMETHING_ELSE = "something_else"  # the last option when we offer categories or places
SAME, DIFFERENT = "same", "different"
