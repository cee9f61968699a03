"""Every subject's tables, for whatever needs the whole schema at once."""

import core.cases.lessons
import core.cases.tables
import core.evidence.tables
import core.jobs
import core.messaging.tables
import core.people.tables
import core.places.tables
import core.storage.artifacts
import core.storage.leases
import core.tasks  # noqa: F401
from core.storage.schema import metadata

__all__ = ["metadata"]
