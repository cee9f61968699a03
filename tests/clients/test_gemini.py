import json
import logging
import subprocess
import sys
import threading
import traceback
from base64 import urlsafe_b64decode

import pytest

from clients import gemini
from clients.gemini import DEFAULT_MODEL, INSTRUCTION, GeminiVision
from core.evidence.verdict import Action, NoVerdict, Shot, Verdict
from tests.standins.providers import APPROVAL, Providers, model_text

API_KEY = "made-up-gemini-key"


@pytest.fixture
def providers():
    with Providers() as providers:
        yield providers


def judge(providers, before=(b"before",)):
    vision = GeminiVision(api_key=API_KEY, model=DEFAULT_MODEL, api_url=providers.url)
    return vision.judge("road", before, [b"after 1", b"after 2"])


def answer(**changes):
    return model_text(json.dumps(APPROVAL | changes))


def test_photos_go_inline_under_their_labels_with_the_schema(providers):
    providers.model_says()
    assert judge(providers).is_yes(0.8)
    [request] = providers.model_requests
    parts = [
        part.get("text") or urlsafe_b64decode(part["inlineData"]["data"]) for part in request["contents"][0]["parts"]
    ]
    assert parts == ["Category: road", "BEFORE photos: 1", b"before", "AFTER photos: 2", b"after 1", b"after 2"]
    assert request["systemInstruction"]["parts"] == [{"text": INSTRUCTION}]
    assert list(request["generationConfig"]["responseSchema"]["properties"]) == list(Verdict.model_fields)


def test_a_request_for_evidence_names_its_shot(providers):
    providers.model_says(action="request_evidence", show="wider_view", confidence=1)
    verdict = judge(providers)
    assert (verdict.action, verdict.show) == (Action.REQUEST_EVIDENCE, Shot.WIDER_VIEW)


def test_with_no_before_photo_it_is_never_the_same_place(providers):
    providers.model_says(same_place=True)
    assert not judge(providers, before=[]).same_place


def test_the_instruction_explains_every_field_and_choice():
    assert [word for word in (*Verdict.model_fields, *Action, *Shot) if word not in INSTRUCTION] == []


NO_VERDICT = {
    "blocked question": {"promptFeedback": {"blockReason": "SAFETY"}},
    "blocked answer": {"candidates": [{"finishReason": "SAFETY"}]},
    "cut off, though whole": model_text(json.dumps(APPROVAL), "MAX_TOKENS"),
    "no content": {"candidates": [{"finishReason": "STOP"}]},
    "prose": model_text("Looks fixed to me."),
    "partial": model_text('{"verified": true}'),
    "string for a boolean": answer(verified="true"),
    "confidence in percent": answer(confidence=95),
    "confidence that is not a number": answer(confidence=float("nan")),
    "unknown action": answer(action="approve"),
    "a proxy's page": b"<h1>Sign in to this network</h1>",
}


@pytest.mark.parametrize("content", NO_VERDICT.values(), ids=NO_VERDICT)
def test_anything_but_a_whole_answer_is_no_verdict(providers, content):
    providers.model_answers(content)
    with pytest.raises(NoVerdict):
        judge(providers)
    assert providers.model_requests


@pytest.mark.parametrize("status", [400, 429, 503])
def test_an_outage_is_tried_once_and_leaks_no_key(providers, caplog, status):
    caplog.set_level(logging.DEBUG)
    providers.model_answers({"error": {"code": status, "message": f"Bad key {API_KEY}"}}, status)
    with pytest.raises(NoVerdict, match=f"^gemini {status}$") as caught:
        judge(providers)
    assert len(providers.model_requests) == 1
    assert API_KEY not in caplog.text + "".join(traceback.format_exception(caught.value))


def test_a_model_that_never_answers_is_no_verdict(providers, monkeypatch):
    monkeypatch.setattr(gemini, "TIMEOUT_MILLISECONDS", 50)
    providers.model_says(stall=threading.Event())
    with pytest.raises(NoVerdict, match="Timeout"):
        judge(providers)


def test_the_sdk_is_not_loaded_until_a_photo_is_judged():
    script = "import sys, clients.gemini as g; g.GeminiVision(api_key='k'); print('google.genai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
