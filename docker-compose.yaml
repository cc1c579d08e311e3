# Airflow, PostgreSQL and two SSH clustering machines, to try microclust on one computer:
#   docker compose up --build
# docs/guides/compose.md explains how to log in and run the sample.

name: microclust

x-machine-image: &machine-image
  build: { context: ., dockerfile: include/Dockerfile, target: ssh-machine }

x-machine: &machine
  <<: *machine-image
  command: [/opt/microclust/compose/serve-ssh.sh, /keys, -p, "2222"]
  init: true
  cap_drop: [ALL]
  depends_on:
    make-secrets: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, ssh-keyscan, -t, ed25519, -p, "2222", 127.0.0.1]
    interval: 10s

services:
  make-secrets:
    <<: *machine-image
    command: [/opt/microclust/compose/make-secrets.sh, /secrets, "50000", machine-1, machine-2]
    user: root
    network_mode: none
    volumes:
      - airflow-secrets:/secrets/airflow
      - postgres-secrets:/secrets/postgres
      - machine-1-secrets:/secrets/machine-1
      - machine-2-secrets:/secrets/machine-2

  postgres:
    image: postgres:18
    environment:
      POSTGRES_PASSWORD_FILE: /docker-entrypoint-initdb.d/superuser-password
    ports:
      - 127.0.0.1:${MICROCLUST_POSTGRES_PORT:-15432}:5432
    volumes:
      - postgres-secrets:/docker-entrypoint-initdb.d:ro
      - postgres-data:/var/lib/postgresql
    shm_size: 256m
    depends_on:
      make-secrets: { condition: service_completed_successfully }
    healthcheck:
      # The server accepts TCP connections only after the init scripts have created the databases.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 5s
      retries: 24

  machine-1:
    <<: *machine
    volumes:
      - machine-1-secrets:/keys:ro

  machine-2:
    <<: *machine
    volumes:
      - machine-2-secrets:/keys:ro

  airflow:
    build: { context: ., dockerfile: include/Dockerfile, target: airflow }
    command: [airflow, standalone]
    init: true
    cap_drop: [ALL]
    environment:
      AIRFLOW_HOME: /data/airflow
      MICROCLUST_HOME: /data/microclust
      PGPASSFILE: /home/microclust/.ssh/pgpass
      MICROCLUST_DB: postgresql://microclust@postgres/microclust
      AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow@postgres/airflow
      AIRFLOW__CORE__DAGS_FOLDER: /opt/microclust/dags
      AIRFLOW__CORE__LOAD_EXAMPLES: "false"
      AIRFLOW__CORE__PARALLELISM: "8"
      AIRFLOW_CONN_MICROCLUST_DB: postgres://microclust@postgres/microclust
      AIRFLOW_CONN_MACHINE_1: ssh://microclust@machine-1:2222
      AIRFLOW_CONN_MACHINE_2: ssh://microclust@machine-2:2222
      AIRFLOW_VAR_MICROCLUST_MACHINES: >-
        [{"kind": "ssh", "conn_id": "machine_1"}, {"kind": "ssh", "conn_id": "machine_2"}]
      AIRFLOW_VAR_MICROCLUST_DUMP_FOLDER: /dumps
    ports:
      - 127.0.0.1:${MICROCLUST_PORT:-8080}:8080
    volumes:
      - airflow-secrets:/home/microclust/.ssh:ro
      - airflow-data:/data
      - ${MICROCLUST_DUMPS:-./include/sample}:/dumps:ro
    depends_on:
      postgres: { condition: service_healthy }
      machine-1: { condition: service_healthy }
      machine-2: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8080/api/v2/version")
      interval: 10s
      start_period: 3m

volumes:
  airflow-data:
  airflow-secrets:
  machine-1-secrets:
  machine-2-secrets:
  postgres-data:
  postgres-secrets:
