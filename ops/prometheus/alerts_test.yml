# promtool test rules alerts_test.yml
# Each alert is quiet at 20 minutes, when all is well or nearly so, and fires at 55.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="hopperd", instance="a"}', values: 1x20 0x40 }
    alert_rule_test:
      - { alertname: HopperdDown, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdDown
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: critical, job: hopperd, instance: a }
            exp_annotations: { summary: "hopperd on a does not answer." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_kafka_up{instance="a"}', values: 1x10 0 1x8 0x40 }
    alert_rule_test:
      - { alertname: HopperdKafkaUnreachable, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdKafkaUnreachable
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: "hopperd on a cannot reach Kafka." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_ready_workers{stage="voter", instance="a"}', values: 0x60 }
      - { series: 'hopperd_ready_workers{stage="voter", instance="b"}', values: 1x20 0x40 }
    alert_rule_test:
      - { alertname: HopperdStageDown, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdStageDown
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: critical, stage: voter }
            exp_annotations: { summary: "No worker of voter is ready." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_restarts_total{stage="tagger"}', values: 0x10 3x10 3+1x40 }
    alert_rule_test:
      - { alertname: HopperdStageRestarting, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdStageRestarting
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning, stage: tagger }
            exp_annotations: { summary: "Workers of tagger keep dying." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_lag_records{stage="preprocess"}', values: 500x60 }
      - { series: 'hopperd_documents_total{stage="preprocess"}', values: 0+10x20 200x40 }
      - { series: 'hopperd_errors_total{stage="preprocess"}', values: 0x60 }
    alert_rule_test:
      - { alertname: HopperdNotReading, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdNotReading
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "Documents are waiting, and none is being read." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_lag_records{stage="incidents"}', values: 50x20 50+500x40 }
      - { series: 'hopperd_lag_records{stage="preprocess"}', values: 90000x60 }
    alert_rule_test:
      - { alertname: HopperdIncidentsBehind, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdIncidentsBehind
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Incidents are falling behind the events." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_latency_seconds_bucket{topic="raw", le="60.0"}', values: 0+10x20 200x40 }
      - { series: 'hopperd_latency_seconds_bucket{topic="raw", le="120.0"}', values: 0+10x60 }
      - { series: 'hopperd_latency_seconds_bucket{topic="raw", le="+Inf"}', values: 0+10x60 }
      - { series: 'hopperd_latency_seconds_bucket{topic="backfill", le="+Inf"}', values: 0+900x60 }
    alert_rule_test:
      - { alertname: HopperdLiveNewsSlow, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdLiveNewsSlow
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Live news takes over a minute to come out." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_results_total{outcome="complete"}', values: 0+100x60 }
      - { series: 'hopperd_results_total{outcome="partial"}', values: 0+1x20 20+20x40 }
    alert_rule_test:
      - { alertname: HopperdPartialResults, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdPartialResults
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 5% of results lack an extractor's vote." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_dead_letters_total{stage="preprocess", reason="not_english"}', values: 0+1x60 }
      - { series: 'hopperd_dead_letters_total{stage="tagger", reason="timeout"}', values: 0x50 1x10 }
    alert_rule_test:
      - { alertname: HopperdFailingOnDocuments, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdFailingOnDocuments
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning, stage: tagger, reason: timeout }
            exp_annotations: { summary: "tagger gave up on valid documents: timeout." }

  - interval: 1m
    input_series:
      - { series: 'hopperd_documents_total{stage="preprocess"}', values: 0+10x60 }
      - { series: 'hopperd_errors_total{stage="preprocess"}', values: 0+1x20 20+10x40 }
    alert_rule_test:
      - { alertname: HopperdInputRejected, eval_time: 20m, exp_alerts: [] }
      - alertname: HopperdInputRejected
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over a fifth of the input is rejected." }
