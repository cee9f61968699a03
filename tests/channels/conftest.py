from contextlib import closing

import pytest

from channels.telegram import TelegramAdapter
from tests.standins.webhooks import BOT_TOKEN, WEBHOOK_SECRET


@pytest.fixture
def telegram(providers):
    with closing(TelegramAdapter(token=BOT_TOKEN, webhook_secret=WEBHOOK_SECRET, api_url=providers.url)) as adapter:
        yield adapter
