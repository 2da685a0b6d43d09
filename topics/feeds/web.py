"""A polite HTTP client, with limits on size, time, redirects and each host's rate."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Self

import aiohttp
from protego import Protego
from yarl import URL

from ..dates import UnreadDateError, instant, read_date
from .guard import PrivateAddressError, is_allowed, public_socket
from .settings import FeedSettings

ROBOTS_SECONDS = 24 * 3600
MAX_CRAWL_DELAY_SECONDS = 60
MAX_RETRY_AFTER_SECONDS = 24 * 3600
MAX_HOSTS = 2_000

_REDIRECTS = (301, 302, 303, 307, 308)


class FetchError(Exception):
    """`outcome` is a short code from a small fixed set, fit for a metric label."""

    def __init__(self, outcome: str, detail: str, *, passing: bool = False, retry_after: float = 0) -> None:
        super().__init__(detail)
        self.outcome, self.passing, self.retry_after = outcome, passing, retry_after


@dataclass(frozen=True)
class Response:
    url: URL
    status: int
    headers: Mapping[str, str]
    body: bytes


@dataclass
class _Host:
    """Times are on the monotonic clock."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_request: float = float("-inf")
    resting_until: float = 0
    crawl_delay: float = 0
    robots: Protego | None = None
    robots_expire: float = 0


class Web:
    def __init__(
        self, settings: FeedSettings, trusting: aiohttp.ClientSession, guarded: aiohttp.ClientSession
    ):
        self._settings, self._trusting, self._guarded = settings, trusting, guarded
        self._hosts: dict[URL, _Host] = {}

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: FeedSettings) -> AsyncIterator[Self]:
        def session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
            return aiohttp.ClientSession(
                connector=connector,
                headers={"User-Agent": settings.user_agent},
                timeout=aiohttp.ClientTimeout(total=settings.timeout_seconds),
                cookie_jar=aiohttp.DummyCookieJar(),
            )

        # No limit on connections, or dead feeds could hold them all. Each feed makes one request at a time.
        async with (
            session(aiohttp.TCPConnector(limit=0)) as trusting,
            session(aiohttp.TCPConnector(limit=0, socket_factory=public_socket)) as guarded,
        ):
            yield cls(settings, trusting, guarded)

    async def get_feed(self, url: str, headers: Mapping[str, str]) -> Response:
        """The operator chose this address, so it may be private. A redirect to another host may not."""
        return await self._follow(url, headers, chosen=True)

    async def get_page(self, url: str) -> Response:
        return await self._follow(url, {}, obey_robots=True)

    async def _follow(
        self, address: str, headers: Mapping[str, str], *, chosen: bool = False, obey_robots: bool = False
    ) -> Response:
        try:
            url = first = URL(address)
            for _ in range(self._settings.max_redirects + 1):
                if url.scheme not in ("http", "https") or not url.host:
                    raise ValueError("it is not a web address")
                if obey_robots:
                    await self._require_permission(url)
                trusted = is_allowed(url, self._settings.allow_hosts) or (chosen and _same_site(first, url))
                response = await self._request(url, headers, self._trusting if trusted else self._guarded)
                if response.status not in _REDIRECTS:
                    return response
                url = url.join(URL(response.headers.get("Location", "")))
        except ValueError as error:
            raise FetchError("bad_address", f"the address cannot be used ({error})") from error
        raise FetchError("redirects", f"it redirects more than {self._settings.max_redirects} times")

    async def _require_permission(self, url: URL) -> None:
        host = self._host(url)
        if host.robots is None or time.monotonic() > host.robots_expire:
            try:
                rules = (await self._follow(str(url.origin() / "robots.txt"), {})).body
            except FetchError as error:
                # RFC 9309: a file that is missing allows everything, and a host in trouble nothing.
                if error.passing or error.outcome == "private":
                    raise
                rules = b""
            host.robots = Protego.parse(rules[: 2**19].decode("utf-8-sig", "replace"))
            host.robots_expire = time.monotonic() + ROBOTS_SECONDS
            crawl_delay = host.robots.crawl_delay(self._settings.user_agent) or 0
            host.crawl_delay = min(crawl_delay, MAX_CRAWL_DELAY_SECONDS)
        if not host.robots.can_fetch(str(url), self._settings.user_agent):
            raise FetchError("robots", "the site's robots.txt forbids it")

    async def _request(
        self, url: URL, headers: Mapping[str, str], session: aiohttp.ClientSession
    ) -> Response:
        host = self._host(url)
        await self._wait_for_turn(host)
        try:
            async with session.get(url, headers=headers, allow_redirects=False) as response:
                if response.status >= 400:
                    rest = _retry_after(response.headers.get("Retry-After"))
                    host.resting_until = max(host.resting_until, time.monotonic() + rest)
                    passing = response.status in (408, 429) or response.status >= 500
                    raise FetchError(
                        "http_error", f"HTTP {response.status}", passing=passing, retry_after=rest
                    )
                return Response(url, response.status, response.headers, await self._read(response))
        except PrivateAddressError as error:
            detail = f"{url.host} has the private address {error}; add it to feed.allow_hosts if you trust it"
            raise FetchError("private", detail) from error
        except TimeoutError as error:
            detail = f"no whole answer in {self._settings.timeout_seconds:g} s"
            raise FetchError("timeout", detail, passing=True) from error
        except aiohttp.InvalidURL as error:
            raise FetchError("bad_address", "the address is malformed") from error
        except aiohttp.ClientError as error:
            # Some of these errors quote the whole address, which may hold a key.
            detail = str(error) if isinstance(error, OSError) else type(error).__name__
            raise FetchError("unreachable", detail, passing=True) from error

    async def _wait_for_turn(self, host: _Host) -> None:
        async with host.turn:
            delay = max(self._settings.host_delay_seconds, host.crawl_delay)
            await asyncio.sleep(host.last_request + delay - time.monotonic())
            if (rest := host.resting_until - time.monotonic()) > 0:
                detail = f"the host asked for {rest:.0f} s more of rest"
                raise FetchError("resting", detail, passing=True, retry_after=rest)
            host.last_request = time.monotonic()

    async def _read(self, response: aiohttp.ClientResponse) -> bytes:
        body = bytearray()
        async for chunk in response.content.iter_chunked(2**16):
            body += chunk
            if len(body) > self._settings.max_bytes:
                raise FetchError("too_large", f"it is over feed.max_bytes, {self._settings.max_bytes:,}")
        return bytes(body)

    def _host(self, url: URL) -> _Host:
        """The hosts that were used longest ago are forgotten."""
        host = self._hosts.pop(url.origin(), _Host())
        self._hosts[url.origin()] = host
        if len(self._hosts) > MAX_HOSTS:
            del self._hosts[next(iter(self._hosts))]
        return host


def _same_site(first: URL, url: URL) -> bool:
    return url.host == first.host and url.port in (first.port, 443)


def _retry_after(header: str | None) -> float:
    try:
        if header and header.strip().isdecimal():
            seconds = float(header)
        else:
            seconds = instant(date).timestamp() - time.time() if (date := read_date(header)) else 0
    except UnreadDateError:
        return 0
    return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)
