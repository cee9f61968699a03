"""The asynchronous SDK, made callable from ordinary threads."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future
from typing import TypeVar

from telegram import Bot
from telegram.request import HTTPXRequest

from channels.telegram.failures import failure_for
from core.messaging.wire import Retryable, SendFailure

T = TypeVar("T")

TIMEOUT_SECONDS = 10
TRANSFER_SECONDS = 30
KEPT_CONNECTIONS = 64


class Connection:
    """One Bot on one event loop, since its connections belong to the loop that opened them.

    Both are made at the first call, so that a process which forks before then gets its own.
    """

    def __init__(self, token: str, api_url: str) -> None:
        self._token, self._api_url = token, api_url
        self._lock = threading.Lock()
        self._running: BotThread | None = None

    def call(self, action: Callable[[Bot], Awaitable[T]], seconds: float = TIMEOUT_SECONDS) -> T:
        """Wait at most `seconds` in all. Fails only with a SendFailure."""
        failure: SendFailure
        try:
            with self._lock:
                self._running = self._running or BotThread(self._token, self._api_url)
                outcome = self._running.submit(action, seconds)
            return outcome.result()
        except CancelledError:
            failure = Retryable("telegram closing")
        except Exception as error:
            failure = failure_for(error)
        # Raised out here so that the SDK's error, which may quote the token, is not even its __context__.
        raise failure

    def close(self) -> None:
        """Cut short the calls in flight, a long poll among them, and end the thread."""
        with self._lock:
            running, self._running = self._running, None
        if running:
            running.stop()


class BotThread:
    def __init__(self, token: str, api_url: str) -> None:
        # The token is part of every address, and these log addresses, message texts and whole error pages.
        for name in ("httpx", "httpcore", "telegram"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        request = HTTPXRequest(
            connection_pool_size=KEPT_CONNECTIONS,
            # These bound each step of a request. The call as a whole has a deadline of its own.
            connect_timeout=TIMEOUT_SECONDS,
            pool_timeout=TIMEOUT_SECONDS,
            write_timeout=TIMEOUT_SECONDS,
            read_timeout=TRANSFER_SECONDS,
            media_write_timeout=TRANSFER_SECONDS,
            httpx_kwargs={"follow_redirects": True},
        )
        self._bot = Bot(token, f"{api_url}/bot", f"{api_url}/file/bot", request=request, get_updates_request=request)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="telegram", daemon=True)
        self._thread.start()

    def submit(self, action: Callable[[Bot], Awaitable[T]], seconds: float) -> Future[T]:
        async def within_deadline() -> T:
            async with asyncio.timeout(seconds):
                return await action(self._bot)

        return asyncio.run_coroutine_threadsafe(within_deadline(), self._loop)

    def stop(self) -> None:
        asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _hang_up(self) -> None:
        # Until none is left, since a call may start tasks of its own or outlive one cancellation.
        while calls := asyncio.all_tasks() - {asyncio.current_task()}:
            for call in calls:
                call.cancel()
            await asyncio.wait(calls, timeout=0.1)
        await self._bot.request.shutdown()
