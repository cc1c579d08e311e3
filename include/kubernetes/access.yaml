# A namespace for clustering pods, and a service account that is only allowed to run them.
apiVersion: v1
kind: Namespace
metadata:
  name: microclust
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: airflow
  namespace: microclust
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: run-pods
  namespace: microclust
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: run-pods
  namespace: microclust
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: run-pods
subjects:
  # If Airflow runs in this cluster, name its workers' service account here instead.
  - kind: ServiceAccount
    name: airflow
    namespace: microclust
