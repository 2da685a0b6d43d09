import subprocess
import sys

import pytest
import yaml
from operations import DASHBOARD, OPS, alert_rules


@pytest.mark.parametrize("check", ["check config prometheus.yml", "test rules alerts_test.yml"])
def test_promtool_accepts_the_configuration_and_the_alerts(check):
    done = subprocess.run(
        ["promtool", *check.split()], cwd=OPS / "prometheus", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("alert", [rule["alert"] for rule in alert_rules()])
def test_each_alert_has_a_promtool_test_and_a_section_in_the_runbook(alert):
    assert f"alertname: {alert}\n" in (OPS / "prometheus" / "alerts_test.yml").read_text()
    assert f"## {alert}\n" in (OPS.parent / "docs" / "runbook.md").read_text()


def test_the_dashboard_is_what_its_source_gives():
    assert (
        subprocess.check_output([sys.executable, OPS / "grafana" / "dashboard.py"]) == DASHBOARD.read_bytes()
    )


def test_compose_publishes_only_on_loopback_and_has_no_default_password():
    services = yaml.safe_load((OPS / "compose.yaml").read_text())["services"]
    assert {port.split(":")[0] for service in services.values() for port in service["ports"]} == {"127.0.0.1"}
    assert services["grafana"]["environment"]["GF_SECURITY_ADMIN_PASSWORD"].startswith("${GRAFANA_PASSWORD:?")
