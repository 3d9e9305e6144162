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
  - interval: 1m
    input_series:
      - { series: meydan_archive_failures_total, values: 0+400x30 12000x10 }
      - { series: 'meydan_archive_backlog{instance="a"}', values: 0+1000x30 0x10 }
      - { series: 'meydan_archive_backlog{instance="b"}', values: 0+1000x30 0x10 }
    alert_rule_test:
      - { eval_time: 5m, alertname: MeydanArchiveFailing, exp_alerts: [] }
      - eval_time: 15m
        alertname: MeydanArchiveFailing
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations: { summary: Games cannot be archived. }
      - { eval_time: 24m, alertname: MeydanArchiveBehind, exp_alerts: [] }
      - eval_time: 28m
        alertname: MeydanArchiveBehind
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: Ended games are piling up in Redis. }
      - { eval_time: 38m, alertname: MeydanArchiveFailing, exp_alerts: [] }
      - { eval_time: 38m, alertname: MeydanArchiveBehind, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'meydan_stuck_seconds{work="result",instance="a"}', values: 0+60x5 0x5 }
      - { series: 'meydan_stuck_seconds{work="result",instance="b"}', values: 0x10 }
      - { series: 'meydan_stuck_seconds{work="sweep",instance="a"}', values: 0 15 0 15 0x6 }
    alert_rule_test:
      - { eval_time: 2m, alertname: MeydanWorkStuck, exp_alerts: [] }
      - eval_time: 3m
        alertname: MeydanWorkStuck
        exp_alerts:
          - exp_labels: { severity: page, work: result }
            exp_annotations: { summary: "Background work is stuck: result." }
      - { eval_time: 7m, alertname: MeydanWorkStuck, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'meydan_notification_wait_seconds{instance="a"}', values: 0+60x10 0x20 }
      - { series: 'meydan_notification_backlog{instance="a"}', values: 50x15 20000x15 }
    alert_rule_test:
      - { eval_time: 5m, alertname: MeydanNotificationsWaiting, exp_alerts: [] }
      - eval_time: 9m
        alertname: MeydanNotificationsWaiting
        exp_alerts: &waiting
          - exp_labels: { severity: ticket }
            exp_annotations: { summary: No push gateway is keeping up. }
      - { eval_time: 14m, alertname: MeydanNotificationsWaiting, exp_alerts: [] }
      - { eval_time: 25m, alertname: MeydanNotificationsWaiting, exp_alerts: *waiting }
  - interval: 1m
    input_series:
      - { series: 'meydan_turned_away_total{instance="steady"}', values: 0+1x10 }
      - { series: 'meydan_turned_away_total{instance="one-burst"}', values: 0x3 5000x6 }
    alert_rule_test:
      - eval_time: 5m
        alertname: MeydanReplicaFull
        exp_alerts:
          - exp_labels: { severity: page, instance: steady }
            exp_annotations: { summary: "steady is turning callers away, so no time runs out." }
  - interval: 1m
    input_series:
      - { series: 'meydan_redis_at_risk{cause="replica"}', values: 0 1 1 0 0 }
      - { series: 'meydan_redis_at_risk{cause="eviction"}', values: 0 0 0 0 1 }
    alert_rule_test:
      - { eval_time: 2m, alertname: MeydanRedisEvicts, exp_alerts: [] }
      - eval_time: 2m
        alertname: MeydanMovesAtRisk
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: "Redis lacks a copy of its data, so acknowledged moves are now at risk." }
      - { eval_time: 4m, alertname: MeydanMovesAtRisk, exp_alerts: [] }
      - eval_time: 4m
        alertname: MeydanRedisEvicts
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: "Redis may evict games, so none is created." }
  - interval: 1m
    input_series:
      - { series: 'meydan_archive_misconfigured{instance="a"}', values: 1x3 0x5 }
      - { series: 'meydan_archive_misconfigured{instance="b"}', values: 1x9 }
    alert_rule_test:
      - eval_time: 8m
        alertname: MeydanArchiveMisconfigured
        exp_alerts:
          - exp_labels: { severity: page, instance: b }
            exp_annotations: { summary: b lacks the store's archive. }
  - interval: 1m
    input_series:
      - { series: 'meydan_maintenance{instance="a"}', values: 1x40 }
      - { series: 'meydan_calls_total{code="UNAVAILABLE"}', values: 0+1000x40 }
    alert_rule_test:
      - { eval_time: 20m, alertname: MeydanCallsFailing, exp_alerts: [] }
      - { eval_time: 20m, alertname: MeydanStillInMaintenance, exp_alerts: [] }
      - eval_time: 35m
        alertname: MeydanStillInMaintenance
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations: { summary: Maintenance has stopped play for 30 minutes. }
