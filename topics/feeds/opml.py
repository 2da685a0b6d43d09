"""The feeds to poll: those in the settings, and those in a feed reader's OPML export."""

from pathlib import Path

from lxml import etree

from ..errors import HopperdError
from .settings import FeedSettings, web_address


def feed_urls(settings: FeedSettings) -> list[str]:
    urls = [*settings.urls, *(_read_opml(settings.opml) if settings.opml else [])]
    if not urls:
        raise HopperdError(
            "There are no feeds: give their addresses, or --opml, or feed.urls in config.toml."
        )
    return list(dict.fromkeys(urls))


def _read_opml(path: Path) -> list[str]:
    try:
        tree = etree.fromstring(path.read_bytes().lstrip(), etree.XMLParser(resolve_entities=False))
        attributes = [pair for outline in tree.iter("outline") for pair in outline.items()]
        urls = [web_address(value) for name, value in attributes if name.lower() == "xmlurl" and value]
    except (OSError, ValueError, etree.XMLSyntaxError) as error:
        raise HopperdError(
            f"Cannot read the feeds in {path} ({error}): correct or export it again."
        ) from None
    if not urls:
        raise HopperdError(f"{path} has no <outline xmlUrl=...>: export the feeds as OPML.")
    return urls
