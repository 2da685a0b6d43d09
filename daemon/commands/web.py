"""`hopperd web`: the page."""

import sys
import time
from typing import Annotated

from typer import Option

from ..options import BrokersOption, ConfigOption, ModelsOption, PrefixOption, ProfileOption


def web(
    host: Annotated[
        str | None, Option(metavar="ADDRESS", help="By default 127.0.0.1. The page has no login.")
    ] = None,
    port: Annotated[
        int | None, Option("--port", metavar="PORT", help="By default 8464. 0 picks a free one.")
    ] = None,
    brokers: BrokersOption = None,
    prefix: PrefixOption = None,
    models: ModelsOption = None,
    profile: ProfileOption = None,
    config: ConfigOption = None,
) -> None:
    """Serve a page of recent events and incidents, with a box to paste text into."""
    from ..configuration import load_settings
    from ..logs import start_logging
    from ..service import TEND_SECONDS, stop_signal
    from ..web.server import serving

    extraction = {"models": models, "profile": profile}
    settings = load_settings(
        config, web_host=host, web_port=port, brokers=brokers, prefix=prefix, extraction=extraction
    )
    start_logging(settings, "web")
    stop = stop_signal()
    with serving(settings, port_option="--port") as url:
        print(f"Serving the page at {url}", file=sys.stderr)
        while not stop.is_set():
            time.sleep(TEND_SECONDS)
