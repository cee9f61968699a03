"""The fingerprint of every photo ever stored, kept in memory so that a new photo can be tried against them all."""

import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from sqlalchemy import bindparam, select

from core.evidence import copies
from core.messaging.tables import attachments
from core.storage.database import View

# A row can commit after a later one has, and machines' clocks differ, so each look goes back a little.
OVERLAP = timedelta(minutes=1)

_STORED_SINCE = select(attachments.c.id, attachments.c.fingerprint).where(attachments.c.stored_at >= bindparam("since"))


class Fingerprints:
    """They are rows, not files, so they outlast the photos themselves."""

    def __init__(self) -> None:
        self._updating = threading.Lock()
        self._rows = np.empty((0, 2), np.int64)
        self._looked_at = datetime.fromtimestamp(0, UTC) + OVERLAP
        self._seen_last_time: set[int] = set()

    def resembling(self, view: View, variants: Sequence[int]) -> list[int]:
        """The ids of the attachments that may be the same picture, turned or mirrored or not. Likeliest first."""
        with self._updating:
            recent = view.run(_STORED_SINCE, since=self._looked_at - OVERLAP).all()
            if new := [tuple(row) for row in recent if row.id not in self._seen_last_time]:
                self._rows = np.concatenate([self._rows, np.array(new, np.int64)])
            self._looked_at, self._seen_last_time = view.now, {row.id for row in recent}
            rows = self._rows
        return list(dict.fromkeys(rows[copies.near(variants, rows[:, 1]), 0].tolist()))
