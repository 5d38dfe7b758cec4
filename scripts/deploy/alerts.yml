# Prometheus rules, explained in docs/monitoring.md. They take the job gdprank to scrape the members of one cluster,
# and gdprank-mirror any mirrors.
groups:
  - name: gdprank
    rules:
      - alert: GdprankDown
        expr: up{job=~"gdprank(-mirror)?"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer Prometheus, or refuses its token."}
      - alert: GdprankNotReady
        expr: gdprank_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is not ready; its /readyz says why."}
      - alert: GdprankDiskFull
        expr: gdprank_disk_full == 1
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} has a full disk, so it refuses writes and falls behind."}
      - alert: GdprankDamagedStore
        expr: gdprank_damaged_files > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} has healed from a damaged store; its status says what may be lost."}
      - alert: GdprankOutOfTouch
        expr: gdprank_out_of_touch == 1
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} is cut off, and may serve superseded figures."}
      - alert: GdprankUpstreamLost
        expr: gdprank_mirror_upstream_up == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} cannot follow {{ $labels.url }}; its status says why."}
      - alert: GdprankMemberMissing
        expr: gdprank_members{state="alive"} < on (job) group_left count by (job) (up{job="gdprank"})
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} sees fewer members than Prometheus has targets: a node is down, or the network is split."}
      - alert: GdprankPeerLagging
        expr: min_over_time(gdprank_peer_lag_records[5m]) > 0 and gdprank_peer_lag_records > gdprank_peer_lag_records offset 5m
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.peer }} falls further behind {{ $labels.instance }}."}
      - alert: GdprankClockOffset
        expr: abs(gdprank_peer_clock_offset_seconds) > 30
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The clocks of {{ $labels.peer }} and {{ $labels.instance }} are over 30 s apart."}
      - alert: GdprankNeedsUpgrade
        expr: gdprank_unapplied_records > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} holds records that only a newer release can read, and may rank differently."}
      - alert: GdprankRefusing
        expr: sum by (job, instance) (rate(gdprank_http_requests_total{code="503", route!="/readyz"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} keeps answering 503."}
      - alert: GdprankMemoryHigh
        expr: process_resident_memory_bytes{job=~"gdprank(-mirror)?"} > 2 * 1024 ^ 3 # set it to most of what a node may use
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} uses much memory."}
      - alert: GdprankFiguresOld
        expr: min by (board) (gdprank_release_age_seconds{job="gdprank"}) > 400 * 86400 # most series get a release a year, or more
        labels: {severity: warning}
        annotations: {summary: "The newest release on {{ $labels.board }} is over 400 days old; see whether gdprank pull runs."}
