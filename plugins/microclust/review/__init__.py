"""The review page, a FastAPI application. This package does not import Airflow."""
