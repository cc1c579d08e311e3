"""Health checks that do not depend on Airflow, so that every machine can run them."""
