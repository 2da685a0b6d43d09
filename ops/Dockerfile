# From the top of the repository: docker build -f ops/Dockerfile -t hopperd .
FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/hopperd && /opt/hopperd/bin/pip install --no-cache-dir .

FROM python:3.11-slim
COPY --from=build /opt/hopperd /opt/hopperd
RUN useradd --uid 10001 --create-home hopperd && install -d -o hopperd /var/lib/hopperd
USER 10001
WORKDIR /home/hopperd
ENV HOME=/home/hopperd PATH=/opt/hopperd/bin:$PATH

# The first extraction fetches and caches the parser's model, so that a container needs only Kafka.
RUN echo '{"text": "Police arrested two men."}' | hopperd extract -

# Every address of the container. Which of the host's it gets is decided where the port is published.
ENV HOPPERD_METRICS_HOST=0.0.0.0 HOPPERD_STATE_DIR=/var/lib/hopperd
VOLUME /var/lib/hopperd
EXPOSE 9464
HEALTHCHECK --interval=30s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/readyz', timeout=5)"]
ENTRYPOINT ["hopperd"]
CMD ["run"]
