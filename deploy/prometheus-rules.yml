# Alerting rules for Prosa; docs/monitoring.md describes the metrics. They suppose one
# installation, whose processes are scraped under job names that begin with "prosa".
# Every process reports the gauges that come from the database, hence max().
groups:
  - name: prosa
    rules:
      - alert: ProsaProcessDown
        expr: up{job=~"prosa.*"} == 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."

      - alert: ProsaDatabaseUnreachable
        expr: min(prosa_database_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A process cannot reach PostgreSQL.

      - alert: ProsaNoWorker
        expr: max(prosa_workers) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No worker is running, so no customer is answered.

      - alert: ProsaWorkOverdue
        expr: max(prosa_work_overdue_seconds) > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A conversation has waited {{ $value | humanizeDuration }} for a worker."

      - alert: ProsaWebhooksFailing
        expr: sum(rate(prosa_webhooks_total{result="failed"}[5m])) / sum(rate(prosa_webhooks_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of Meta's webhooks cannot be stored."

      - alert: ProsaWebhooksSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(prosa_webhook_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One webhook in a hundred takes over {{ $value | humanizeDuration }}. Look at prosa_commit_seconds."

      - alert: ProsaTurnsFailing
        expr: |
          sum(rate(prosa_turns_total{outcome=~"failed|broke"}[10m])) / sum(rate(prosa_turns_total{outcome!="superseded"}[10m])) > 0.1
          and sum(increase(prosa_turns_total{outcome=~"failed|broke"}[10m])) >= 10
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value | humanizePercentage }} of turns fail. The log''s "a turn failed" names the tenants.'

      - alert: ProsaRepliesSlow
        expr: histogram_quantile(0.9, sum by (le) (rate(prosa_reply_seconds_bucket[10m]))) > 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One customer in ten waits over {{ $value | humanizeDuration }} for a reply."

      - alert: ProsaSendsFailing
        expr: |
          sum(rate(prosa_sends_total{result=~"retry|unknown"}[10m])) / sum(rate(prosa_sends_total[10m])) > 0.1
          and sum(increase(prosa_sends_total{result=~"retry|unknown"}[10m])) >= 10
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of sends meet an outage of Meta's or of the network."

      - alert: ProsaApiErrors
        expr: sum(increase(prosa_http_errors_total[10m])) >= 5
        labels: {severity: warning}
        annotations:
          summary: The API is answering 500. The log's "request failed" has the cause.

      - alert: ProsaJobsFailing
        expr: sum by (kind) (increase(prosa_job_failures_total[15m])) >= 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Jobs of the kind {{ $labels.kind }} keep failing."
