# One image for both of compose.yaml's services: the site, and Caddy in front of it.
ARG BASE=debian:bookworm-slim
FROM $BASE

RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates caddy python3-venv tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin broadside \
    && install -d -m 700 -o broadside -g broadside /data \
    && python3 -m venv /opt/broadside

COPY . /usr/src/broadside
RUN /opt/broadside/bin/pip install --no-cache-dir -c /usr/src/broadside/constraints.txt \
        '/usr/src/broadside[postgres]' \
    && install -m 644 /usr/src/broadside/Caddyfile /etc/caddy/Caddyfile \
    && chmod -R a+rX /opt/broadside

# Caddy keeps its certificates in /data/caddy.
ENV PATH=/opt/broadside/bin:/usr/local/bin:/usr/bin:/bin \
    BROADSIDE_DATA_DIR=/data XDG_DATA_HOME=/data XDG_CONFIG_HOME=/data PYTHONUNBUFFERED=1
USER broadside
WORKDIR /data
CMD ["broadside", "serve", "--host", "0.0.0.0"]
