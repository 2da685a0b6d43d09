"""Reads the files in ops/."""

import json
from pathlib import Path

import yaml

OPS = Path(__file__).parents[2] / "ops"
DASHBOARD = OPS / "grafana" / "dashboards" / "hopperd.json"


def panel_queries():
    panels = json.loads(DASHBOARD.read_text())["panels"]
    return [target["expr"] for panel in panels if panel["type"] != "row" for target in panel["targets"]]


def alert_rules():
    return yaml.safe_load((OPS / "prometheus" / "alerts.yml").read_text())["groups"][0]["rules"]
