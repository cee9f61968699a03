from sqlalchemy import Column, ForeignKey, Table, Text

from core.places.records import Kind
from core.storage.schema import Id, Json, Word, metadata

place_files = Table(
    "place_files",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False),  # of its records
)

# A row holds all of a file's records of one kind and name. With a row for each house, importing a county
# would keep SQLite's one write lock from the gateway for many seconds.
places = Table(
    "places",
    metadata,
    Column("id", Id, primary_key=True),
    Column("file", ForeignKey("place_files.name"), nullable=False, index=True),
    Column("kind", Word(Kind), nullable=False),
    Column("name", Text, nullable=False),
    Column("entries", Json, nullable=False),  # for each record, its fields after the name
)
