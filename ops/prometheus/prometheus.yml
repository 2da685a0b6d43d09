global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: hopperd
    static_configs:
      - targets: ["hopperd:9464"]
