FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/nightwiki
RUN pip install --no-cache-dir --constraint /tmp/nightwiki/constraints.txt /tmp/nightwiki && rm -rf /tmp/nightwiki

RUN useradd --create-home --uid 10001 nightwiki \
    && install --directory --owner nightwiki --group nightwiki /var/lib/nightwiki
# By number, so that Kubernetes can tell that it is not root.
USER 10001

ENV NIGHTWIKI_HOME=/var/lib/nightwiki DAGSTER_HOME=/var/lib/nightwiki/dagster
WORKDIR /var/lib/nightwiki

# The embedding model is in the image, so that a night downloads nothing.
RUN python -c "from nightwiki.reading.embedding import embedder; embedder().embed(['ready'])"
ENV HF_HUB_OFFLINE=1
# Dagster loads a .env from its working folder, and the template's empty values would hide the real ones.
RUN nightwiki init && rm .env

CMD ["nightwiki", "--help"]
