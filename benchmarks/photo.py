"""A 12-megapixel proof against 100,000 stored photos: its CPU, and what it does to other people's replies.

python -m benchmarks.photo
"""

import io
import random
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import numpy as np
from PIL import Image
from sqlalchemy import insert

from core.cases import case as cases
from core.evidence import pictures
from core.messaging import attachments
from core.messaging.tables import Fetch
from core.messaging.tables import attachments as attachment_table
from core.messaging.wire import MediaKind
from tests.processes import Installation
from tests.standins.providers import Providers
from tests.town import street_photo
from workers.runtime import Runtime
from workers.settings import Settings

STORED = 100_000
EARLIER_JOBS = 10  # so that the crew's ten latest are compared feature by feature
ROUNDS = 8
ADD_ATTACHMENT = insert(attachment_table)


def twelve_megapixels(seed):
    image = np.asarray(Image.open(io.BytesIO(street_photo(seed))).resize((4000, 3000), Image.Resampling.BICUBIC))
    grain = np.random.default_rng(seed).integers(-6, 7, (3000, 4000, 1), np.int16)
    file = io.BytesIO()
    Image.fromarray(np.clip(image + grain, 0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()


def report(gateway, number):
    resident = gateway.phone()
    resident.post(f"deep pothole at {number} Oak St", street_photo(number - 900, repaired=False))
    gateway.providers.wait_for(resident.handle, seconds=60)


def store_many(runtime):
    rng = random.Random(1)
    with runtime.database.write() as tx:
        alike = {"kind": MediaKind.PHOTO, "ref": "", "fetch": Fetch.STORED, "case_id": 1001}
        for _ in range(STORED):
            digest, stored_at = f"{rng.getrandbits(256):064x}", tx.now - timedelta(days=rng.uniform(1, 900))
            own = {"original_sha256": digest, "stored_sha256": digest, "fingerprint": rng.getrandbits(64) - 2**63}
            tx.defer(ADD_ATTACHMENT, **alike, **own, stored_at=stored_at)


def cpu_of_checks(runtime, case_id, content):
    """All that the slow lane does with a proof, from the downloaded file to the findings."""
    started = time.process_time()
    kept = attachments.keep(runtime.media, pictures.prepare(content))
    with runtime.database.write() as tx:
        photo_id = attachments.add_upload(tx, kept)
    with runtime.database.read() as view:
        photos = attachments.matching(view, attachment_table.c.id == photo_id)
        findings = runtime.examiner.examine(view, cases.get(view, case_id), 10**9, photos, None)
    assert findings.refusal is None, findings
    return 1000 * (time.process_time() - started)


def reply_times(gateway, count):
    times = []
    for _ in range(count):
        phone, started = gateway.phone(), time.monotonic()
        phone.post("I need food")
        times.append(1000 * (gateway.providers.wait_for(phone.handle)[0].at - started))
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"


def main():
    large = [twelve_megapixels(seed) for seed in range(50, 50 + ROUNDS)]
    last_job = 1001 + EARLIER_JOBS
    with (
        tempfile.TemporaryDirectory() as folder,
        Providers() as providers,
        Installation(Path(folder), providers) as gateway,
    ):
        (crew,) = gateway.hire("roads")
        gateway.start()
        for number in range(1001, last_job + ROUNDS + 1):
            report(gateway, number)
        for number in range(1001, last_job):
            crew.post(f"done {number}", street_photo(number - 1000))
        providers.wait_for(crew.handle, 2 * EARLIER_JOBS + ROUNDS + 1, seconds=60)
        with Runtime(Settings(_env_file=None, civicline_data_dir=Path(folder) / "data")) as runtime:
            store_many(runtime)
            first, *rest = (cpu_of_checks(runtime, last_job, content) for content in large)
        print(f"Files of {statistics.mean(map(len, large)) / 1e6:.1f} MB against {STORED:,} stored photos")
        print(f"CPU of the checks: median {statistics.median(rest):.0f} ms, most {max(rest):.0f} ms")
        print(f"A process's first, which loads OpenCV and the hashes: {first:.0f} ms")
        print("Replies at rest:", reply_times(gateway, 50))
        for number, content in enumerate(large, last_job + 1):
            crew.post(f"done {number}", content)
        print(f"Replies while {ROUNDS} are checked:", reply_times(gateway, 50))


if __name__ == "__main__":
    main()
