"""Things that are slow to build, such as the text model. Each is built once and loaded by every process."""

from sqlalchemy import Column, LargeBinary, Table, Text, select

from core.storage.database import Transaction, Upsert, View
from core.storage.schema import metadata

artifacts = Table(
    "artifacts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

_SAVE = Upsert(
    artifacts,
    lambda new: new.on_conflict_do_update(
        index_elements=[artifacts.c.name], set_={"version": new.excluded.version, "content": new.excluded.content}
    ),
)
_VERSIONS = select(artifacts.c.name, artifacts.c.version)


def versions(view: View) -> dict[str, str]:
    return {row.name: row.version for row in view.run(_VERSIONS)}


def load(view: View, name: str, version: str) -> bytes | None:
    found = select(artifacts.c.content).where(artifacts.c.name == name, artifacts.c.version == version)
    return view.run(found).scalar()


def save(tx: Transaction, name: str, version: str, content: bytes) -> None:
    tx.run(_SAVE, name=name, version=version, content=content)
