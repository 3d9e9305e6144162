apiVersion: v1
kind: Service
metadata:
  name: meydan
spec:
  # Headless, so that Envoy or a gRPC client can balance each call over the pods.
  clusterIP: None
  selector: { app.kubernetes.io/name: meydan }
  ports:
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
    - { name: metrics, port: 9090 }
