# A volume for work files, which Airflow's workers must also mount. Not needed with S3.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: microclust-work
  namespace: microclust
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
