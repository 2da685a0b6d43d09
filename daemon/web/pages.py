"""What each address of the page answers."""

import asyncio
import io
from collections.abc import Callable
from datetime import date
from functools import partial
from http import HTTPStatus
from math import ceil
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler

from ...topics.admission import admit
from ...topics.dates import UnreadDateError, read_date
from ...topics.errors import HopperdError, RejectedDocumentError
from ...topics.specs import EVENTS, INCIDENTS
from ..filters import Filters
from ..output import record_writer
from ..settings import Settings
from .following import Follower
from .listing import ORDERS, Listing, as_records, listing
from .pasting import BusyError, PasteExtractor
from .rendering import STATIC, render

ROWS_PER_PAGE = 100
LIST_FIELDS = ("name", "type", "realis", "confidence", "order")
FORM_BYTES_PER_TEXT_BYTE = 6
"""The most that a form's encoding can make of one byte: a line break is sent as %0D%0A."""
FORM_SLACK_BYTES = 1_000


class Pages:
    def __init__(self, settings: Settings, follower: Follower) -> None:
        self._follower = follower
        self._extractor = PasteExtractor(settings.extraction)
        self._max_text_bytes = settings.extraction.max_text_bytes
        self.max_form_bytes = FORM_BYTES_PER_TEXT_BYTE * self._max_text_bytes + FORM_SLACK_BYTES

    def routes(self) -> list[web.AbstractRouteDef]:
        return [
            web.get("/", self._live(partial(self._list, INCIDENTS))),
            web.get("/incidents", self._live(partial(self._list, INCIDENTS))),
            web.get("/events", self._live(partial(self._list, EVENTS))),
            web.get("/incidents.csv", self._live(partial(self._export, INCIDENTS))),
            web.get("/events.csv", self._live(partial(self._export, EVENTS))),
            web.get("/incident", self._live(self._incident)),
            web.get("/article", self._live(self._article)),
            web.get("/paste", self._paste_form),
            web.post("/paste", self._paste),
            web.static("/static", STATIC),
            web.get("/{anything:.*}", self._live(lambda _: self._missing("page"))),
        ]

    def _live(self, answer: Callable[[web.Request], web.Response]) -> Handler:
        """A browser that has the current version costs no work. The rest is kept off the event loop."""

        async def handle(request: web.Request) -> web.Response:
            version = self._follower.version
            if any(tag.value == version for tag in request.if_none_match or ()):
                response = web.Response(status=HTTPStatus.NOT_MODIFIED)
            else:
                response = await asyncio.to_thread(answer, request)
            response.etag = version
            return response

        return handle

    def _page(self, template: str, status: int = HTTPStatus.OK, **values: object) -> web.Response:
        html = render(template, follower=self._follower, **values)
        return web.Response(text=html, status=status, content_type="text/html")

    def _missing(self, what: str) -> web.Response:
        return self._page("missing.html", HTTPStatus.NOT_FOUND, what=what)

    def _listing(self, topic: str, request: web.Request) -> Listing:
        query, orders = request.query, ORDERS[topic]
        filters = Filters.read(
            query.getall("type", []), query.getall("realis", []), query.get("confidence"), query.get("name")
        )
        return listing(
            self._follower.view, topic, filters, orders.get(query.get("order", ""), orders["received"])
        )

    def _list(self, topic: str, request: web.Request) -> web.Response:
        asked = {name: ",".join(request.query.getall(name, [])) for name in LIST_FIELDS}
        page = partial(self._page, "list.html", topic=topic, asked=asked, orders=ORDERS[topic])
        try:
            found = self._listing(topic, request)
        except HopperdError as error:
            return page(HTTPStatus.BAD_REQUEST, listing=Listing([], 0, set(), set()), error=str(error))
        last = max(1, ceil(len(found.rows) / ROWS_PER_PAGE))
        wanted = request.query.get("page", "")[:9]
        number = min(max(1, int(wanted)), last) if wanted.isdecimal() else 1
        rows = found.rows[(number - 1) * ROWS_PER_PAGE : number * ROWS_PER_PAGE]
        return page(listing=found, rows=rows, page=number, last_page=last, error=None)

    def _export(self, topic: str, request: web.Request) -> web.Response:
        try:
            rows = self._listing(topic, request).rows
        except HopperdError as error:
            return web.Response(status=HTTPStatus.BAD_REQUEST, text=f"{error}\n")
        sheet = io.BytesIO()
        write = record_writer(sheet, "csv", topic)
        for record in as_records(rows):
            write(record)
        headers = {"Content-Disposition": f'attachment; filename="{topic}.csv"'}
        return web.Response(body=sheet.getvalue(), content_type="text/csv", charset="utf-8", headers=headers)

    def _incident(self, request: web.Request) -> web.Response:
        incident = self._follower.view.incidents.get(request.query.get("id", ""))
        if incident is None:
            return self._missing("incident")
        return self._page("incident.html", incident=incident)

    def _article(self, request: web.Request) -> web.Response:
        article = self._follower.view.article(request.query.get("id", ""))
        return self._page("article.html", article=article) if article else self._missing("article")

    def _paste_page(
        self, form: dict[str, str], status: int = HTTPStatus.OK, **outcome: object
    ) -> web.Response:
        form = {"text": "", "date": ""} | form
        values = {"article": None, "error": None} | outcome
        return self._page("paste.html", status, form=form, limit=self._max_text_bytes, **values)

    async def _paste_form(self, _: web.Request) -> web.Response:
        return self._paste_page({"date": date.today().isoformat()})

    async def _paste(self, request: web.Request) -> web.Response:
        form: dict[str, str] = {}
        try:
            form = await self._read_form(request)
            raw = {"text": form["text"], "date": read_date(form.get("date"))}
            article = await self._extractor.extract(admit(raw, max_text_bytes=self._max_text_bytes))
        except UnreadDateError:
            status, error = HTTPStatus.BAD_REQUEST, "The date cannot be read: write it as 2026-03-25."
        except RejectedDocumentError as refusal:
            too_large = refusal.reason == "too_large"
            status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE if too_large else HTTPStatus.BAD_REQUEST
            error = refusal.detail
        except HopperdError as fault:
            busy = isinstance(fault, BusyError)
            status, error = (
                HTTPStatus.TOO_MANY_REQUESTS if busy else HTTPStatus.SERVICE_UNAVAILABLE,
                str(fault),
            )
        else:
            return await asyncio.to_thread(self._paste_page, form, article=article)
        return self._paste_page(form, status, error=error)

    async def _read_form(self, request: web.Request) -> dict[str, str]:
        too_large = RejectedDocumentError(
            "too_large", f"The text is over the limit of {self._max_text_bytes:,} bytes: paste a part of it."
        )
        if (request.content_length or 0) > self.max_form_bytes:
            raise too_large
        try:
            body = await request.read()
        except web.HTTPRequestEntityTooLarge:
            raise too_large from None
        form = dict(parse_qsl(body.decode(errors="replace")))
        if not form.get("text", "").strip():
            raise RejectedDocumentError("no_text", "There is no text: paste an article into the box.")
        return form | {"text": form["text"].replace("\r\n", "\n")}
