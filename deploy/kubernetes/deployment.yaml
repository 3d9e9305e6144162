apiVersion: apps/v1
kind: Deployment
metadata:
  name: meydan
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: meydan }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  template:
    metadata:
      labels: { app.kubernetes.io/name: meydan }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9090" }
    spec:
      terminationGracePeriodSeconds: 25
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: meydan }
      containers:
        - name: meydan
          image: meydan
          args: [serve]
          envFrom:
            - configMapRef: { name: meydan }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9090 }
          # With --tls-cert, add `scheme: HTTPS` to both.
          readinessProbe:
            httpGet: { port: grpc, path: /readyz }
            periodSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: { port: grpc, path: /healthz }
            periodSeconds: 10
            timeoutSeconds: 3
          # No CPU limit: throttling a replica while its bots think would hold up people's moves.
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/meydan, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: meydan, defaultMode: 0440 }
