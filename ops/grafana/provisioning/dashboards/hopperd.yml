apiVersion: 1
providers:
  - name: hopperd
    type: file
    options: { path: /etc/grafana/dashboards }
