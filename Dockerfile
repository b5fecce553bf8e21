FROM python:3.13-slim-bookworm AS build
WORKDIR /src
COPY requirements/runtime.txt requirements/
RUN python -m venv /opt/zole \
    && /opt/zole/bin/pip install --no-cache-dir --requirement requirements/runtime.txt
COPY . .
RUN /opt/zole/bin/pip install --no-cache-dir --no-deps . \
    && /opt/zole/bin/pip check

FROM python:3.13-slim-bookworm
# Redis lets the image run alone. It has no pin, since Debian drops a version once it is patched.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home zole \
    && install --directory --owner zole --group zole --mode 700 /data
COPY --from=build /opt/zole /opt/zole
ENV PATH=/opt/zole/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    ZOLE_DATA_DIR=/data
USER 10001
WORKDIR /home/zole
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; api = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('ZOLE_PORT', 8000)), timeout=4); api.request('GET', '/healthz'); raise SystemExit(api.getresponse().status != 200)"]
CMD ["zole", "serve", "--host", "0.0.0.0"]
