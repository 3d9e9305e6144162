# Needs a Redis, and a Secret named meydan: see "Kubernetes" in docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, autoscaler.yaml, disruption-budget.yaml]
images:
  - { name: meydan, newTag: 0.2.0 }
configMapGenerator:
  - name: meydan
    literals:
      - MEYDAN_REDIS_URL=redis://meydan@redis:6379
      - MEYDAN_REDIS_PASSWORD_FILE=/run/secrets/meydan/redis-password
      - MEYDAN_JWT_SECRET_FILE=/run/secrets/meydan/jwt-secret
      - MEYDAN_LISTEN=0.0.0.0:50051
      - MEYDAN_METRICS_LISTEN=0.0.0.0:9090
      - MEYDAN_LOG_FORMAT=json
      # These seven fit the pod's CPU and memory. Left out, the threads would follow the node's cores.
      - MEYDAN_THREADS=1
      - MEYDAN_BOT_THREADS=1
      - MEYDAN_ANALYSIS_THREADS=1
      - MEYDAN_REVIEW_THREADS=1
      - MEYDAN_MAX_CONNECTIONS=20000
      - MEYDAN_MAX_STREAMS=20000
      - MEYDAN_MAX_FOLLOWED_GAMES=50000
      # The drain delay is part of the shutdown timeout, which is under the grace period.
      - MEYDAN_DRAIN_DELAY=5s
      - MEYDAN_SHUTDOWN_TIMEOUT=20s
