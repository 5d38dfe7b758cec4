# For promtool test rules. All is well for half an hour, and then everything goes wrong.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="gdprank", instance="a"}', values: 1+0x60}
      - {series: 'up{job="gdprank", instance="b"}', values: 1+0x30 0+0x30}
      - {series: 'gdprank_ready{instance="a"}', values: 0+0x2 1+0x27 0+0x30}
      - {series: 'gdprank_disk_full{instance="a"}', values: 0+0x30 1+0x30}
      - {series: 'gdprank_damaged_files{instance="a"}', values: 0+0x30 1+0x30}
      - {series: 'gdprank_out_of_touch{instance="m"}', values: 0+0x9 1 0+0x19 1+0x30}
      - {series: 'gdprank_mirror_upstream_up{instance="m", url="a"}', values: 0+0x4 1+0x25 0+0x30}
      - {series: 'gdprank_members{job="gdprank", instance="a", state="alive"}', values: 2+0x30 1+0x30}
      - {series: 'gdprank_peer_lag_records{instance="a", peer="b"}', values: 3+0x30 100+100x30}
      - {series: 'gdprank_peer_clock_offset_seconds{instance="a", peer="b"}', values: 2+0x30 -40+0x30}
      - {series: 'gdprank_unapplied_records{instance="a"}', values: 0+0x30 1+0x30}
      - {series: 'gdprank_http_requests_total{instance="a", route="/readyz", code="503"}', values: 0+5x60}
      - {series: 'gdprank_http_requests_total{instance="a", route="/v1/batch", code="503"}', values: 0+0x30 5+5x30}
      - {series: 'process_resident_memory_bytes{job="gdprank", instance="a"}', values: 1e8+0x30 3e9+0x30}
      - {series: 'gdprank_release_age_seconds{job="gdprank", instance="a", board="gdp"}', values: 3.4e7+0x30 3.5e7+0x30}
    promql_expr_test:
      - expr: max_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 60m
        exp_samples: [{labels: "{}", value: 13}]
