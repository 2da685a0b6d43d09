"""The source of the Grafana dashboard. After a change, write its output to dashboards/hopperd.json."""

import json
from dataclasses import dataclass
from typing import Any

SOURCE = {"type": "prometheus", "uid": "${datasource}"}
GRID_WIDTH = 24


@dataclass(frozen=True)
class Panel:
    title: str
    queries: dict[str, str]
    """By legend."""
    unit: str = "short"
    kind: str = "timeseries"
    good: str | None = None
    """For a stat that is coloured: whether "zero" or "nonzero" is as it should be."""


def rate(metric: str, by: str = "") -> str:
    return f"sum by ({by}) (rate(hopperd_{metric}[$__rate_interval]))"


def total(metric: str, by: str = "") -> str:
    return f"round(sum by ({by}) (increase(hopperd_{metric}[$__range])))"


def quantile(share: float, metric: str, by: str) -> str:
    return f"histogram_quantile({share}, {rate(f'{metric}_bucket', f'le, {by}')})"


def top_types(metric: str) -> str:
    return f"sort_desc(topk(12, {total(metric, 'type')}))"


ROWS: dict[str, list[list[Panel]]] = {
    "Health": [
        [
            Panel("Kafka answers", {"": "min(hopperd_kafka_up)"}, "bool_yes_no", "stat", "nonzero"),
            Panel(
                "Workers not ready",
                {"": "sum(hopperd_workers - hopperd_ready_workers)"},
                kind="stat",
                good="zero",
            ),
            Panel("Restarts", {"": total("restarts_total")}, kind="stat", good="zero"),
            Panel("Models", {"{{models}}": "count by (models) (hopperd_build_info)"}, kind="name"),
        ],
        [
            Panel("Ready workers", {"{{stage}}": "sum by (stage) (hopperd_ready_workers)"}),
            Panel("Errors a second", {"{{stage}}": rate("errors_total", "stage")}),
            Panel(
                "Dead letters by reason",
                {"{{reason}}": total("dead_letters_total", "reason")},
                kind="bargauge",
            ),
        ],
    ],
    "Throughput and latency": [
        [
            Panel("Documents a second", {"{{stage}}": rate("documents_total", "stage")}),
            Panel(
                "Lag in records", {"{{stage}} on {{topic}}": "max by (stage, topic) (hopperd_lag_records)"}
            ),
            Panel(
                "From arrival to result",
                {
                    "{{topic}}, median": quantile(0.5, "latency_seconds", "topic"),
                    "{{topic}}, 95%": quantile(0.95, "latency_seconds", "topic"),
                },
                "s",
            ),
        ],
        [
            Panel("Words a second", {"parsed": rate("words_total")}),
            Panel(
                "Time on a document, 95%",
                {"{{stage}}": quantile(0.95, "document_duration_seconds", "stage")},
                "s",
            ),
            Panel("Busy workers", {"{{stage}}": rate("document_duration_seconds_sum", "stage")}),
            Panel("Unfinished words", {"words": "sum(hopperd_unfinished_words)"}),
        ],
    ],
    "The vote": [
        [
            Panel("Results a second", {"{{outcome}}": rate("results_total", "outcome")}),
            Panel("Windows", {"{{state}}": "sum by (state) (hopperd_windows)"}),
            Panel("Missing votes a second", {"{{extractor}}": rate("missing_votes_total", "extractor")}),
        ],
        [
            Panel(
                "Share of an extractor's mentions that were published",
                {
                    "{{extractor}}": " / ".join(
                        rate(f"{kind}_mentions_total", "extractor") for kind in ("accepted", "proposed")
                    )
                },
                "percentunit",
            ),
            Panel(
                "Events by the number of extractors that agree",
                {"{{votes}}": total("events_by_votes_total", "votes")},
                kind="bargauge",
            ),
        ],
    ],
    "In the news": [
        [
            Panel("Commonest events", {"{{type}}": top_types("events_total")}, kind="bargauge"),
            Panel(
                "Commonest events that happened",
                {"{{type}}": top_types('events_total{realis="Actual"}')},
                kind="bargauge",
            ),
            Panel("Realis", {"{{realis}}": total("events_total", "realis")}, kind="piechart"),
        ],
        [Panel("Events a minute", {"{{type}}": f"60 * {rate('events_total', 'type')} > 0"})],
        [
            Panel(
                "Commonest new incidents",
                {"{{type}}": top_types('incident_changes_total{change="opened"}')},
                kind="bargauge",
            ),
            Panel(
                "Incidents changed a minute",
                {"{{change}}": f"60 * {rate('incident_changes_total', 'change')}"},
            ),
            Panel("Open incidents", {"incidents": "sum(hopperd_open_incidents)"}),
        ],
    ],
}


def render(panel: Panel) -> dict[str, Any]:
    over_time = panel.kind == "timeseries"
    colours = {"zero": ("green", "red"), "nonzero": ("red", "green"), None: ("blue", "blue")}[panel.good]
    steps = [{"color": colours[0], "value": None}, {"color": colours[1], "value": 1}]
    options: dict[str, Any] = {"reduceOptions": {"calcs": ["lastNotNull"]}}
    if panel.kind == "bargauge":
        options |= {"orientation": "horizontal", "displayMode": "basic"}
    if panel.kind == "name":
        options["textMode"] = "name"
    return {
        "type": "stat" if panel.kind == "name" else panel.kind,
        "title": panel.title,
        "datasource": SOURCE,
        "targets": [
            {
                "refId": name,
                "expr": query,
                "legendFormat": legend,
                "range": over_time,
                "instant": not over_time,
            }
            for name, (legend, query) in zip("ABCD", panel.queries.items(), strict=False)
        ],
        "fieldConfig": {
            "defaults": {"unit": panel.unit, "min": 0, "thresholds": {"mode": "absolute", "steps": steps}},
            "overrides": [],
        },
        "options": {} if over_time else options,
    }


def dashboard() -> dict[str, Any]:
    panels: list[dict[str, Any]] = []
    top = 0
    for title, lines in ROWS.items():
        panels.append({"type": "row", "title": title, "gridPos": {"x": 0, "y": top, "w": GRID_WIDTH, "h": 1}})
        top += 1
        for line in lines:
            width, height = GRID_WIDTH // len(line), 4 if line[0].kind == "stat" else 9
            for column, panel in enumerate(line):
                place = {"x": column * width, "y": top, "w": width, "h": height}
                panels.append(render(panel) | {"gridPos": place})
            top += height
    return {
        "uid": "hopperd",
        "title": "hopperd",
        "schemaVersion": 39,
        "refresh": "30s",
        "time": {"from": "now-3h", "to": "now"},
        "templating": {"list": [{"name": "datasource", "type": "datasource", "query": "prometheus"}]},
        "panels": [{"id": number} | panel for number, panel in enumerate(panels, 1)],
    }


if __name__ == "__main__":
    print(json.dumps(dashboard(), indent=1))
