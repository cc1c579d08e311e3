# A token for an Airflow outside the cluster. It is valid until this Secret is deleted.
apiVersion: v1
kind: Secret
metadata:
  name: airflow-token
  namespace: microclust
  annotations:
    kubernetes.io/service-account.name: airflow
type: kubernetes.io/service-account-token
