# What to do about each is in docs/operations.md.
groups:
  - name: meydan
    rules:
      - alert: MeydanDown
        expr: absent(meydan_ready)
        for: 1m
        labels: { severity: page }
        annotations: { summary: No replica is being scraped. }
      - alert: MeydanNotReady
        expr: meydan_ready == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "Redis takes no writes from {{ $labels.instance }}." }
      - alert: MeydanRedisEvicts
        expr: max(meydan_redis_at_risk{cause="eviction"}) > 0
        labels: { severity: page }
        annotations: { summary: "Redis may evict games, so none is created." }
      - alert: MeydanMovesAtRisk
        expr: max(meydan_redis_at_risk{cause=~"replica|volatile"}) > 0
        for: 30s
        labels: { severity: page }
        annotations: { summary: "Redis lacks a copy of its data, so acknowledged moves are now at risk." }
      - alert: MeydanCallsFailing
        expr: sum(rate(meydan_calls_total{code="UNAVAILABLE"}[5m])) / sum(rate(meydan_calls_total[5m])) > 0.01 unless max(max_over_time(meydan_maintenance[5m])) > 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: Over 1% of calls fail with UNAVAILABLE. }
      - alert: MeydanStillInMaintenance
        expr: max(meydan_maintenance) > 0
        for: 30m
        labels: { severity: page }
        annotations: { summary: Maintenance has stopped play for 30 minutes. }
      - alert: MeydanMovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(meydan_call_seconds_bucket{method="MakeMove"}[5m]))) > 0.25
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: The slowest 1% of moves take over 250 ms. }
      - alert: MeydanTimeoutsLate
        expr: histogram_quantile(0.99, sum by (le) (rate(meydan_deadline_lateness_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: The latest 1% of timeouts fire over a second late. }
      - alert: MeydanShedding
        expr: sum(rate(meydan_calls_total{code="RESOURCE_EXHAUSTED"}[5m])) / sum(rate(meydan_calls_total[5m])) > 0.05
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: Over 5% of calls are refused by a limit. }
      - alert: MeydanReplicaFull
        expr: sum by (instance) (increase(meydan_turned_away_total[2m])) > 0
        for: 3m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} is turning callers away, so no time runs out." }
      - alert: MeydanResultsPilingUp
        expr: max by (subscription) (meydan_subscription_backlog) > 10000
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: "Subscription {{ $labels.subscription }} is not keeping up." }
      - alert: MeydanNotificationsWaiting
        expr: max(meydan_notification_wait_seconds) > 120 or max(meydan_notification_backlog) > 10000
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: No push gateway is keeping up. }
      - alert: MeydanWorkStuck
        expr: max by (work) (meydan_stuck_seconds) > 60
        for: 1m
        labels: { severity: page }
        annotations: { summary: "Background work is stuck: {{ $labels.work }}." }
      - alert: MeydanArchiveFailing
        expr: sum(increase(meydan_archive_failures_total[3m])) > 0
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: Games cannot be archived. }
      - alert: MeydanArchiveMisconfigured
        expr: meydan_archive_misconfigured > 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} lacks the store's archive." }
      - alert: MeydanArchiveBehind
        expr: max(meydan_archive_backlog) > 10000
        for: 15m
        labels: { severity: page }
        annotations: { summary: Ended games are piling up in Redis. }
      - alert: MeydanGameUnreadable
        expr: sum(increase(meydan_unreadable_games_total[10m])) > 0
        labels: { severity: ticket }
        annotations: { summary: A stored game is corrupt. }
