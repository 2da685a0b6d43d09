# docs/runbook.md has a section for each alert.
groups:
  - name: hopperd
    rules:
      - alert: HopperdDown
        expr: up{job="hopperd"} == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "hopperd on {{ $labels.instance }} does not answer." }

      - alert: HopperdKafkaUnreachable
        expr: hopperd_kafka_up == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "hopperd on {{ $labels.instance }} cannot reach Kafka." }

      - alert: HopperdStageDown
        expr: sum by (stage) (hopperd_ready_workers) == 0
        for: 3m
        labels: { severity: critical }
        annotations: { summary: "No worker of {{ $labels.stage }} is ready." }

      - alert: HopperdStageRestarting
        expr: sum by (stage) (increase(hopperd_restarts_total[15m])) > 5
        labels: { severity: warning }
        annotations: { summary: "Workers of {{ $labels.stage }} keep dying." }

      - alert: HopperdNotReading
        expr: |
          max(hopperd_lag_records{stage="preprocess"}) > 1
          and sum(rate(hopperd_documents_total{stage="preprocess"}[5m])) == 0
          and sum(rate(hopperd_errors_total{stage="preprocess"}[5m])) == 0
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "Documents are waiting, and none is being read." }

      - alert: HopperdIncidentsBehind
        expr: max(hopperd_lag_records{stage="incidents"}) > 2000
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Incidents are falling behind the events." }

      - alert: HopperdLiveNewsSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(hopperd_latency_seconds_bucket{topic="raw"}[10m]))) > 60
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Live news takes over a minute to come out." }

      - alert: HopperdPartialResults
        expr: |
          sum(rate(hopperd_results_total{outcome="partial"}[15m]))
          / sum(rate(hopperd_results_total{outcome!="late"}[15m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Over 5% of results lack an extractor's vote." }

      - alert: HopperdFailingOnDocuments
        expr: |
          sum by (stage, reason) (increase(hopperd_dead_letters_total{
            reason=~"error|crash|timeout|record_too_large|votes_missing|models_differ"}[15m])) > 0
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.stage }} gave up on valid documents: {{ $labels.reason }}." }

      - alert: HopperdInputRejected
        expr: |
          sum(rate(hopperd_errors_total{stage="preprocess"}[15m]))
          > 0.25 * sum(rate(hopperd_documents_total{stage="preprocess"}[15m]))
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "Over a fifth of the input is rejected." }
