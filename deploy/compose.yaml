# Redis with AOF, PostgreSQL, three replicas, and Envoy in front of them on port 50051.
# First make the secrets: see "Compose" in docs/operations.md.
name: meydan

services:
  redis:
    image: redis:7.4-alpine
    configs: [{ source: redis, target: /etc/redis.conf }]
    command: [redis-server, /etc/redis.conf]
    volumes: [redis:/data]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: meydan
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres
    secrets: [postgres]
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped

  meydan:
    image: meydan
    build: { context: .., dockerfile: deploy/Dockerfile }
    deploy: { replicas: 3 }
    environment:
      MEYDAN_REDIS_URL: redis://redis:6379
      # The image has no TLS, and only this project's network reaches it.
      MEYDAN_ARCHIVE_URL: postgres://meydan@postgres/meydan?sslmode=disable
      MEYDAN_ARCHIVE_PASSWORD_FILE: /run/secrets/postgres
      MEYDAN_JWT_SECRET_FILE: /run/secrets/jwt
      MEYDAN_METRICS_LISTEN: 0.0.0.0:9090
      MEYDAN_LOG_FORMAT: json
      # Long enough for Envoy's health check to fail.
      MEYDAN_DRAIN_DELAY: 3s
      MEYDAN_SHUTDOWN_TIMEOUT: 10s
    stop_grace_period: 15s
    secrets: [jwt, postgres]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      redis: { condition: service_healthy }
      postgres: { condition: service_started }
    restart: unless-stopped

  envoy:
    image: envoyproxy/envoy:v1.40-latest
    volumes: ["./envoy.yaml:/etc/envoy/envoy.yaml:ro"]
    ports: ["127.0.0.1:50051:50051"]
    depends_on:
      meydan: { condition: service_healthy }
    restart: unless-stopped

configs:
  redis:
    content: |
      dir /data
      protected-mode no
      appendonly yes
      appendfsync everysec
      maxmemory-policy noeviction

secrets:
  jwt: { file: ./secrets/jwt }
  postgres: { file: ./secrets/postgres }

volumes:
  redis: {}
  postgres: {}
