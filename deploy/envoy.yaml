# Balances each call, and not each connection, over the replicas that are ready.
static_resources:
  listeners:
    - address:
        socket_address: { address: 0.0.0.0, port_value: 50051 }
      socket_options:
        # HTTP/1.1 has no pings, so a stream's heartbeats are the probes. This closes a connection that
        # leaves one unacknowledged for 20 seconds, as --keepalive-timeout does.
        - { description: TCP_USER_TIMEOUT on Linux, level: 6, name: 18, int_value: 20000, state: STATE_PREBIND }
      filter_chains:
        - filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: meydan
                # Four missed heartbeats. Raise it along with --heartbeat.
                stream_idle_timeout: 60s
                request_headers_timeout: 10s
                upgrade_configs: [{ upgrade_type: websocket }]
                http2_protocol_options:
                  # Past Envoy's default of 1024, a backend's further streams would queue without a word.
                  max_concurrent_streams: 14096
                  # As --keepalive and --keepalive-timeout. Without it a phone that has vanished stays present.
                  connection_keepalive: { interval: 60s, timeout: 20s }
                route_config:
                  virtual_hosts:
                    - name: meydan
                      domains: ["*"]
                      routes:
                        - match: { prefix: /, headers: [{ name: upgrade, present_match: true }] }
                          route: { cluster: meydan_websockets, timeout: 0s }
                        - match: { prefix: / }
                          # Envoy's default would cut every stream after 15 seconds.
                          route: { cluster: meydan, timeout: 0s }
                      # Only calls that no replica has seen are sent again.
                      retry_policy:
                        retry_on: connect-failure,refused-stream
                        num_retries: 2
                http_filters:
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
  clusters:
    - name: meydan
      type: STRICT_DNS
      dns_lookup_family: V4_ONLY
      connect_timeout: 1s
      lb_policy: ROUND_ROBIN
      # Each stream counts as a request, and the defaults allow only 1024 of each, and 3 retries.
      circuit_breakers:
        thresholds:
          - max_connections: 10000
            max_requests: 1000000
            max_pending_requests: 100000
            max_retries: 1000
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          explicit_http_config:
            # Below --max-streams-per-connection, so that Envoy opens another connection first.
            http2_protocol_options: { max_concurrent_streams: 5000 }
      health_checks:
        - http_health_check: { path: /readyz, codec_client_type: HTTP2 }
          timeout: 1s
          interval: 1s
          no_traffic_interval: 1s
          unhealthy_threshold: 1
          healthy_threshold: 1
      load_assignment:
        cluster_name: meydan
        endpoints:
          - lb_endpoints:
              - endpoint: { address: { socket_address: { address: meydan, port_value: 50051 } } }
    # The same replicas over HTTP/1.1, with a connection for each WebSocket.
    - name: meydan_websockets
      type: STRICT_DNS
      dns_lookup_family: V4_ONLY
      connect_timeout: 1s
      lb_policy: ROUND_ROBIN
      circuit_breakers:
        thresholds:
          - max_connections: 1000000
            max_requests: 1000000
            max_pending_requests: 100000
            max_retries: 1000
      health_checks:
        - http_health_check: { path: /readyz }
          timeout: 1s
          interval: 1s
          no_traffic_interval: 1s
          unhealthy_threshold: 1
          healthy_threshold: 1
      load_assignment:
        cluster_name: meydan_websockets
        endpoints:
          - lb_endpoints:
              - endpoint: { address: { socket_address: { address: meydan, port_value: 50051 } } }
