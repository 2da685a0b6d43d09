"""Each feed's metrics. The `feed` label is bounded by the operator's list."""

from prometheus_client import Counter, Gauge

POLLS = Counter("hopperd_feed_polls", "Polls of a feed, by outcome.", ["feed", "outcome"])
ITEMS = Counter("hopperd_feed_items", "Items of a feed: new, changed or rejected.", ["feed", "outcome"])
PAGES = Counter("hopperd_feed_pages", "Attempts to fetch an item's full article.", ["feed", "outcome"])
UP = Gauge("hopperd_feed_up", "Whether the last poll worked.", ["feed"], multiprocess_mode="mostrecent")
LAST_SUCCESS = Gauge(
    "hopperd_feed_last_success_timestamp_seconds",
    "When a poll last worked.",
    ["feed"],
    multiprocess_mode="mostrecent",
)
