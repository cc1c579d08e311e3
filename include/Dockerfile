# Build from the repository root:
#   docker build --file include/Dockerfile --tag microclust .
# That builds the image for Kubernetes pods. docker-compose.yaml builds the two other targets.

FROM python:3.14-slim AS base

# NUMBA_CPU_NAME=generic keeps the kernel cache valid on CPUs other than the build machine's.
ENV MICROCLUST_CACHE=/opt/microclust/cache \
    NUMBA_CPU_NAME=generic \
    PIP_CONSTRAINT=/opt/microclust/source/requirements.txt \
    PIP_NO_CACHE_DIR=1 \
    PIP_ROOT_USER_ACTION=ignore

RUN useradd --uid 50000 --create-home --password '*' microclust

COPY pyproject.toml requirements.txt README.md LICENSE /opt/microclust/source/
COPY plugins /opt/microclust/source/plugins
# The base image has no bytecode for the standard library, and a read-only pod cannot write it.
RUN pip install '/opt/microclust/source[s3]' \
    && python -m compileall -q -x site-packages "$(python -c 'import os; print(os.path.dirname(os.__file__))')" \
    && python -c 'from microclust.library import warm; warm()' \
    && chmod -R a+rX "$MICROCLUST_CACHE"

WORKDIR /home/microclust


FROM base AS ssh-machine

RUN apt-get update \
    && apt-get install --yes --no-install-recommends openssh-server \
    && rm -rf /var/lib/apt/lists/* /etc/ssh/ssh_host_*
COPY include/compose /opt/microclust/compose
USER 50000


FROM base AS airflow

RUN pip install '/opt/microclust/source[airflow,postgres]' apache-airflow-providers-postgres \
    && install --directory --owner microclust /data
COPY dags /opt/microclust/dags
USER 50000


FROM base AS pod

USER 50000
CMD ["microclust", "--help"]
