"""The first schema."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from core.storage.schema import Id, Moment

revision = "0001"
down_revision = None


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


def upgrade() -> None:
    op.create_table(
        "artifacts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="artifacts_pk"),
    )
    op.create_table(
        "backlogs",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("clears_at", Moment(), nullable=False),
        sa.PrimaryKeyConstraint("channel", name="backlogs_pk"),
    )
    op.create_table(
        "categories",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("department", sa.Text(), nullable=False),
        sa.Column("priority", sa.Text(), nullable=False),
        sa.Column("deadline_hours", sa.Double(), nullable=False),
        sa.Column("accept_hours", sa.Double(), nullable=True),
        sa.Column("by_priority", sa.JSON(), nullable=True),
        sa.Column("needs_sign_off", sa.Boolean(), nullable=False),
        sa.Column("photo_wanted", sa.Text(), nullable=True),
        sa.Column("needs_photo", sa.Boolean(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("names", sa.JSON(), nullable=True),
        sa.Column("checklist", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("key", name="categories_pk"),
    )
    op.create_table(
        "crews",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("department", sa.Text(), nullable=False),
        sa.Column("shift", sa.Text(), nullable=True),
        sa.Column("areas", sa.JSON(), nullable=True),
        sa.Column("capacity", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="crews_pk"),
        sa.UniqueConstraint("name", name="crews_name_unique"),
    )
    op.create_index("crews_by_department", "crews", ["department"])
    op.create_table(
        "history_labels",
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("label", name="history_labels_pk"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", Id, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject_id", Id, nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("due_at", Moment(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="jobs_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_due_at", "jobs", ["due_at"])
    op.create_table(
        "leases",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("expires_at", Moment(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="leases_pk"),
    )
    op.create_table(
        "lessons",
        sa.Column("id", Id, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("teacher", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="lessons_pk"),
        sa.UniqueConstraint("digest", name="lessons_digest_unique"),
    )
    op.create_table(
        "people",
        sa.Column("id", Id, nullable=False),
        sa.Column("phone", sa.Text(), nullable=True),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("chose_language", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("takes_sms", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("restricted", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="people_pk"),
        sa.UniqueConstraint("phone", name="people_phone_unique"),
    )
    op.create_table(
        "place_files",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="place_files_pk"),
    )
    op.create_table(
        "cases",
        sa.Column("id", Id, sa.Identity(always=False, start=1001), nullable=False),
        sa.Column("version", sa.Integer(), server_default="0", nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("department", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("located_by", sa.Text(), nullable=True),
        sa.Column("address", sa.Text(), nullable=True),
        sa.Column("address_key", sa.Text(), nullable=True),
        sa.Column("lat", sa.Double(), nullable=True),
        sa.Column("lon", sa.Double(), nullable=True),
        sa.Column("indoors", sa.Boolean(), nullable=False),
        sa.Column("needs_photo", sa.Boolean(), nullable=False),
        sa.Column("priority", sa.Text(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("needs_sign_off", sa.Boolean(), nullable=False),
        sa.Column("areas", sa.JSON(), nullable=True),
        sa.Column("accept_minutes", sa.Integer(), nullable=False),
        sa.Column("due_at", Moment(), nullable=True),
        sa.Column("clock_at", Moment(), nullable=True),
        sa.Column("rung", sa.Integer(), server_default="0", nullable=False),
        sa.Column("held_until", Moment(), nullable=True),
        sa.Column("holds", sa.Integer(), server_default="0", nullable=False),
        sa.Column("hand_backs", sa.Integer(), server_default="0", nullable=False),
        sa.Column("disputes", sa.Integer(), server_default="0", nullable=False),
        sa.Column("may_duplicate", Id, nullable=True),
        sa.Column("crew_id", Id, nullable=True),
        sa.Column("proof_id", Id, nullable=True),
        sa.Column("escalated", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("refusals", sa.Integer(), server_default="0", nullable=False),
        sa.Column("retakes", sa.Integer(), server_default="0", nullable=False),
        sa.Column("verified_by", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("opened_at", Moment(), nullable=False),
        sa.Column("ended_at", Moment(), nullable=True),
        sa.CheckConstraint(
            "status != 'resolved' OR (proof_id IS NOT NULL AND verified_by IS NOT NULL)",
            name="cases_resolved_on_evidence",
        ),
        sa.CheckConstraint("ended_at IS NOT NULL OR clock_at IS NOT NULL", name="cases_unfinished_has_a_clock"),
        sa.ForeignKeyConstraint(["crew_id"], ["crews.id"], name="cases_crew_id_fk"),
        sa.ForeignKeyConstraint(["may_duplicate"], ["cases.id"], name="cases_may_duplicate_fk"),
        sa.PrimaryKeyConstraint("id", name="cases_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("cases_by_address", "cases", ["address_key"])
    op.create_index("cases_by_point", "cases", ["lat", "lon"])
    op.create_index("cases_by_status", "cases", ["status"])
    op.create_index("cases_unfinished_by_address", "cases", ["category", "address_key"], **_where("ended_at IS NULL"))
    op.create_index("cases_unfinished_by_crew", "cases", ["crew_id"], **_where("ended_at IS NULL"))
    op.create_index("cases_unfinished_by_point", "cases", ["category", "lat", "lon"], **_where("ended_at IS NULL"))
    op.create_table(
        "conversations",
        sa.Column("id", Id, nullable=False),
        sa.Column("person_id", Id, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("handle", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=True),
        sa.Column("opted_out", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("unreachable", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="conversations_person_id_fk"),
        sa.PrimaryKeyConstraint("id", name="conversations_pk"),
        sa.UniqueConstraint("channel", "address", name="conversations_channel_address_unique"),
    )
    op.create_index("conversations_by_person_id", "conversations", ["person_id"])
    op.create_index("conversations_by_user_id", "conversations", ["user_id"], **_where("user_id IS NOT NULL"))
    op.create_table(
        "invitations",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("crew_id", Id, nullable=False),
        sa.Column("expires_at", Moment(), nullable=False),
        sa.ForeignKeyConstraint(["crew_id"], ["crews.id"], name="invitations_crew_id_fk"),
        sa.PrimaryKeyConstraint("digest", name="invitations_pk"),
    )
    op.create_table(
        "places",
        sa.Column("id", Id, nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("entries", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["file"], ["place_files.name"], name="places_file_fk"),
        sa.PrimaryKeyConstraint("id", name="places_pk"),
    )
    op.create_index("places_by_file", "places", ["file"])
    op.create_table(
        "case_events",
        sa.Column("id", Id, nullable=False),
        sa.Column("case_id", Id, nullable=False),
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("actor_id", Id, nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("at", Moment(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="case_events_case_id_fk"),
        sa.PrimaryKeyConstraint("id", name="case_events_pk"),
    )
    op.create_index("case_events_by_case_id", "case_events", ["case_id"])
    op.create_table(
        "crew_members",
        sa.Column("crew_id", Id, nullable=False),
        sa.Column("person_id", Id, nullable=False),
        sa.Column("conversation_id", Id, nullable=False),
        sa.Column("invited", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="crew_members_conversation_id_fk"),
        sa.ForeignKeyConstraint(["crew_id"], ["crews.id"], name="crew_members_crew_id_fk"),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="crew_members_person_id_fk"),
        sa.PrimaryKeyConstraint("crew_id", "person_id", name="crew_members_pk"),
    )
    op.create_index("crew_members_by_person_id", "crew_members", ["person_id"])
    op.create_table(
        "inbox",
        sa.Column("id", Id, nullable=False),
        sa.Column("conversation_id", Id, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("lat", sa.Double(), nullable=True),
        sa.Column("lon", sa.Double(), nullable=True),
        sa.Column("button", sa.Text(), nullable=True),
        sa.Column("tap_id", sa.Text(), nullable=True),
        sa.Column("consent", sa.Text(), nullable=True),
        sa.Column("own_phone", sa.Text(), nullable=True),
        sa.Column("album", sa.Boolean(), nullable=False),
        sa.Column("message_key", sa.Text(), nullable=True),
        sa.Column("reacts_to", sa.Text(), nullable=True),
        sa.Column("edited", sa.Boolean(), nullable=False),
        sa.Column("has_attachments", sa.Boolean(), nullable=False),
        sa.Column("received_at", Moment(), nullable=False),
        sa.Column("screened", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("fetching", sa.Integer(), nullable=False),
        sa.Column("due_at", Moment(), nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("finished_at", Moment(), nullable=True),
        sa.Column("why", sa.JSON(), nullable=True),
        sa.Column("set_aside", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="inbox_conversation_id_fk"),
        sa.PrimaryKeyConstraint("id", name="inbox_pk"),
        sa.UniqueConstraint("channel", "provider_id", name="inbox_channel_provider_id_unique"),
    )
    op.create_index("inbox_by_conversation_id", "inbox", ["conversation_id"])
    op.create_index("inbox_pending", "inbox", ["id"], **_where("finished_at IS NULL"))
    op.create_index("inbox_pending_by_conversation", "inbox", ["conversation_id"], **_where("finished_at IS NULL"))
    op.create_table(
        "reporters",
        sa.Column("case_id", Id, nullable=False),
        sa.Column("conversation_id", Id, nullable=False),
        sa.Column("first_message_id", Id, nullable=False),
        sa.Column("last_message_id", Id, nullable=False),
        sa.Column("joined_at", Moment(), nullable=False),
        sa.Column("objects", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="reporters_case_id_fk"),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="reporters_conversation_id_fk"),
        sa.PrimaryKeyConstraint("case_id", "conversation_id", name="reporters_pk"),
    )
    op.create_index("reporters_by_conversation_id", "reporters", ["conversation_id"])
    op.create_table(
        "staff",
        sa.Column("id", Id, nullable=False),
        sa.Column("username", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("person_id", Id, nullable=False),
        sa.Column("conversation_id", Id, nullable=False),
        sa.Column("duty", sa.Text(), nullable=False),
        sa.Column("active", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("failed_sign_ins", sa.Integer(), server_default="0", nullable=False),
        sa.Column("locked_until", Moment(), nullable=True),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="staff_conversation_id_fk"),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="staff_person_id_fk"),
        sa.PrimaryKeyConstraint("id", name="staff_pk"),
        sa.UniqueConstraint("username", name="staff_username_unique"),
    )
    op.create_table(
        "proofs",
        sa.Column("id", Id, nullable=False),
        sa.Column("case_id", Id, nullable=False),
        sa.Column("conversation_id", Id, nullable=True),
        sa.Column("crew_id", Id, nullable=True),
        sa.Column("lat", sa.Double(), nullable=True),
        sa.Column("lon", sa.Double(), nullable=True),
        sa.Column("checks", sa.JSON(), nullable=True),
        sa.Column("inspector_id", Id, nullable=True),
        sa.Column("arrived_at", Moment(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.Column("identical", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("verdict", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="proofs_case_id_fk"),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="proofs_conversation_id_fk"),
        sa.ForeignKeyConstraint(["crew_id"], ["crews.id"], name="proofs_crew_id_fk"),
        sa.ForeignKeyConstraint(["inspector_id"], ["staff.id"], name="proofs_inspector_id_fk"),
        sa.PrimaryKeyConstraint("id", name="proofs_pk"),
    )
    op.create_index("proofs_by_case_id", "proofs", ["case_id"])
    op.create_index("proofs_by_crew_id", "proofs", ["crew_id"])
    op.create_table(
        "tasks",
        sa.Column("id", Id, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("conversation_id", Id, nullable=True),
        sa.Column("case_id", Id, nullable=True),
        sa.Column("message_id", Id, nullable=True),
        sa.Column("detail", sa.Text(), nullable=True),
        sa.Column("created_at", Moment(), nullable=False),
        sa.Column("done_at", Moment(), nullable=True),
        sa.Column("done_by", Id, nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="tasks_case_id_fk"),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="tasks_conversation_id_fk"),
        sa.ForeignKeyConstraint(["done_by"], ["staff.id"], name="tasks_done_by_fk"),
        sa.PrimaryKeyConstraint("id", name="tasks_pk"),
    )
    op.create_index("tasks_open", "tasks", ["conversation_id"], **_where("done_at IS NULL"))
    op.create_index("tasks_open_by_case", "tasks", ["case_id"], **_where("done_at IS NULL"))
    op.create_table(
        "attachments",
        sa.Column("id", Id, nullable=False),
        sa.Column("message_id", Id, nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("fetch", sa.Text(), nullable=True),
        sa.Column("original_sha256", sa.Text(), nullable=True),
        sa.Column("stored_sha256", sa.Text(), nullable=True),
        sa.Column("stored_at", Moment(), nullable=True),
        sa.Column("fingerprint", sa.BigInteger(), nullable=True),
        sa.Column("flaw", sa.Text(), nullable=True),
        sa.Column("taken_at", sa.Text(), nullable=True),
        sa.Column("lat", sa.Double(), nullable=True),
        sa.Column("lon", sa.Double(), nullable=True),
        sa.Column("case_id", Id, nullable=True),
        sa.Column("proof_id", Id, nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="attachments_case_id_fk"),
        sa.ForeignKeyConstraint(["message_id"], ["inbox.id"], name="attachments_message_id_fk"),
        sa.ForeignKeyConstraint(["proof_id"], ["proofs.id"], name="attachments_proof_id_fk"),
        sa.PrimaryKeyConstraint("id", name="attachments_pk"),
    )
    op.create_index("attachments_by_case_id", "attachments", ["case_id"])
    op.create_index("attachments_by_message_id", "attachments", ["message_id"])
    op.create_index("attachments_by_original_sha256", "attachments", ["original_sha256"])
    op.create_index("attachments_by_proof_id", "attachments", ["proof_id"])
    op.create_index("attachments_by_stored_at", "attachments", ["stored_at"])
    op.create_index("attachments_by_stored_sha256", "attachments", ["stored_sha256"])
    op.create_table(
        "questions",
        sa.Column("id", Id, nullable=False),
        sa.Column("conversation_id", Id, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("case_id", Id, nullable=True),
        sa.Column("proof_id", Id, nullable=True),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("sent_at", Moment(), nullable=True),
        sa.Column("closed_at", Moment(), nullable=True),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="questions_case_id_fk"),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="questions_conversation_id_fk"),
        sa.ForeignKeyConstraint(["proof_id"], ["proofs.id"], name="questions_proof_id_fk"),
        sa.PrimaryKeyConstraint("id", name="questions_pk"),
    )
    op.create_index("questions_by_case_id", "questions", ["case_id"])
    op.create_index("questions_by_conversation_id", "questions", ["conversation_id"])
    op.create_table(
        "outbox",
        sa.Column("id", Id, nullable=False),
        sa.Column("conversation_id", Id, nullable=False),
        sa.Column("lane", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("case_id", Id, nullable=True),
        sa.Column("question_id", Id, nullable=True),
        sa.Column("details", sa.JSON(), nullable=True),
        sa.Column("created_at", Moment(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("due_at", Moment(), nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("parts_sent", sa.Integer(), server_default="0", nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("by_template", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("photo_sha256", sa.Text(), nullable=True),
        sa.Column("finished_at", Moment(), nullable=True),
        sa.Column("provider_id", sa.Text(), nullable=True),
        sa.Column("delivery", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="outbox_case_id_fk"),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="outbox_conversation_id_fk"),
        sa.ForeignKeyConstraint(["question_id"], ["questions.id"], name="outbox_question_id_fk"),
        sa.PrimaryKeyConstraint("id", name="outbox_pk"),
    )
    op.create_index("outbox_by_case_id", "outbox", ["case_id"])
    op.create_index("outbox_by_conversation_id", "outbox", ["conversation_id"])
    op.create_index("outbox_by_provider_id", "outbox", ["provider_id"])
    op.create_index("outbox_pending", "outbox", ["lane", "id"], **_where("finished_at IS NULL"))
    op.create_index("outbox_pending_by_conversation", "outbox", ["conversation_id"], **_where("finished_at IS NULL"))

    if op.get_bind().dialect.name == "sqlite":
        op.execute("INSERT INTO sqlite_sequence (name, seq) VALUES ('cases', 1000)")
    backlogs = sa.table("backlogs", sa.column("channel"), sa.column("clears_at", Moment()))
    op.bulk_insert(backlogs, [{"channel": "sms", "clears_at": datetime.fromtimestamp(0, UTC)}])
