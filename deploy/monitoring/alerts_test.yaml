rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'meydan_ready{instance="a"}', values: 1 1 0 0 0 1x10 }
      - { series: 'meydan_calls_total{code="OK"}', values: 0+1000x15 }
      - { series: 'meydan_calls_total{code="UNAVAILABLE"}', values: 0+20x15 }
      - { series: 'meydan_calls_total{code="RESOURCE_EXHAUSTED"}', values: 0+20x15 }
    alert_rule_test:
      - { eval_time: 1m, alertname: MeydanNotReady, exp_alerts: [] }
      - eval_time: 4m
        alertname: MeydanNotReady
        exp_alerts:
          - exp_labels: { severity: page, instance: a }
            exp_annotations: { summary: Redis takes no writes from a. }
      - eval_time: 15m
        alertname: MeydanCallsFailing
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: Over 1% of calls fail with UNAVAILABLE. }
      - { eval_time: 15m, alertname: MeydanShedding, exp_alerts: [] }
