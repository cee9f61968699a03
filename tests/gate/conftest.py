import pytest


@pytest.fixture
def model_town(make_town):
    """With a vision model, which is down until the test says otherwise."""
    return make_town(gemini_api_key="made-up")
