import os
import stat

import pytest

from clients.media import MediaStore
from tests.standins.server import LoopbackServer, Response

KEY_ID = "MADEUPKEYID"


class Bucket:
    def __init__(self):
        self.objects = {}
        self.failing_with = None

    def answer(self, request):
        if self.failing_with or KEY_ID not in request.headers["Authorization"]:
            return Response(self.failing_with or 403, f"<AWSAccessKeyId>{KEY_ID}</AWSAccessKeyId>".encode())
        headers = {"ETag": '"1"', "Last-Modified": "Fri, 01 Jan 2027 00:00:00 GMT"}
        if request.method == "PUT":
            self.objects[request.path] = request.body
            return Response(200, headers=headers)
        return Response(200, self.objects[request.path], headers) if request.path in self.objects else Response(404)


@pytest.fixture
def bucket(monkeypatch):
    bucket = Bucket()
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    with LoopbackServer(bucket.answer) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY_ID)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
        yield bucket


@pytest.fixture(params=["folder", "bucket"])
def url(request, tmp_path, bucket):
    return (tmp_path / "town média").as_uri() if request.param == "folder" else "s3://town/media"


def test_what_one_process_puts_another_gets(url):
    MediaStore(url).put("ab/1.jpg", b"first")
    MediaStore(url).put("ab/1.jpg", b"second")
    content = MediaStore(url).get("ab/1.jpg")
    assert (type(content), content) == (bytes, b"second")


def test_a_missing_file_is_not_found(url):
    with pytest.raises(FileNotFoundError):
        MediaStore(url).get("nothing.jpg")


@pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits")
def test_a_new_folder_is_its_owners_alone(tmp_path):
    MediaStore((tmp_path / "data" / "media").as_uri())
    assert stat.S_IMODE((tmp_path / "data" / "media").stat().st_mode) == 0o700


def test_a_key_cannot_leave_the_folder(tmp_path):
    with pytest.raises(ValueError, match="path"):
        MediaStore((tmp_path / "media").as_uri()).put("../outside", b"x")
    assert not (tmp_path / "outside").exists()


def test_objects_go_under_the_prefix(bucket):
    MediaStore("s3://town/media").put("1.jpg", b"jpeg")
    assert bucket.objects == {"/town/media/1.jpg": b"jpeg"}


@pytest.mark.parametrize("status", [403, 503])
@pytest.mark.parametrize("call", [lambda store: store.get("1"), lambda store: store.put("1", b"x")], ids=["get", "put"])
def test_an_outage_is_not_a_missing_file_and_names_no_key(bucket, status, call):
    bucket.failing_with = status
    with pytest.raises(OSError, match="media store failed") as caught:
        call(MediaStore("s3://town/media"))
    assert type(caught.value) is OSError
    assert KEY_ID not in str(caught.value)


@pytest.mark.parametrize("url", ["ftp://example.org/media", "/var/media", "file://media", "file:media", "s3://", ""])
def test_another_kind_of_address_is_refused(url):
    with pytest.raises(ValueError, match="file:///an/absolute/folder or s3://bucket/prefix"):
        MediaStore(url)
