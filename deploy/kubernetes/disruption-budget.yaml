apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: meydan
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: meydan }
