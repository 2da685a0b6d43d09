"""The templates, which escape all that they are given, and the self-contained file of articles."""

import base64
import hashlib
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .. import wording
from ..filters import family
from .article import Article
from .highlight import paragraphs

STATIC = Path(__file__).with_name("static")

_HUES = (
    *("Business", "Conflict", "Contact", "Justice", "Life"),
    *("Manufacture", "Movement", "Personnel", "Transaction"),
)
"""In the order of the classes in page.css. Another ontology's families share these colours."""


def _hue(type: str) -> str:
    name = family(type)
    return f"hue-{_HUES.index(name) if name in _HUES else zlib.crc32(name.encode()) % len(_HUES)}"


def _is_web_address(url: str | None) -> bool:
    return bool(url and re.match(r"https?://", url, re.IGNORECASE | re.ASCII))


def _link(path: str, *given: dict[str, object], **more: object) -> str:
    values = {name: value for each in (*given, more) for name, value in each.items()}
    query = urlencode({name: value for name, value in values.items() if value})
    return f"{path}?{query}" if query else path


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {"hue": _hue, "family": family, "counted": wording.counted}
_templates.tests["web_address"] = _is_web_address
_templates.globals.update(link=_link, paragraphs=paragraphs, wording=wording)


def render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


@contextmanager
def article_file(stream: BinaryIO) -> Iterator[Callable[[Article], object]]:
    """Each article is written as it comes. The file loads nothing, and may run only its own script."""
    style, script = ((STATIC / name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; base-uri 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    head, _, foot = render("file.html", style=style, script=script, policy=policy).partition(
        "<!-- articles -->"
    )
    stream.write(head.encode())
    numbers = count(1)
    yield lambda article: stream.write(
        render("article_view.html", article=article, prefix=f"a{next(numbers)}-").encode()
    )
    stream.write(foot.encode())
    stream.flush()


def _digest(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
