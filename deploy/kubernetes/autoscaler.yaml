apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: meydan
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: meydan }
  minReplicas: 3
  maxReplicas: 30
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 60 } }
    # Idle streams take memory and no CPU.
    - type: Resource
      resource: { name: memory, target: { type: Utilization, averageUtilization: 100 } }
  behavior:
    # Each pod that goes makes all of its streams reconnect.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies: [{ type: Pods, value: 1, periodSeconds: 120 }]
