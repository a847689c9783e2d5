# From the project's folder: docker build -f docker/Dockerfile -t ricekg .

# The full image has a compiler, for a library that has no wheel for this processor.
FROM python:3.12-bookworm AS install
WORKDIR /source
COPY . .
RUN python -m venv /opt/ricekg && /opt/ricekg/bin/pip install --no-cache-dir -c constraints.txt '.[cluster]'

FROM python:3.12-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-cjk libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home ricekg
COPY --from=install /opt/ricekg /opt/ricekg
# The user cannot write to the install, so numba, matplotlib and ricekg keep their caches under HOME.
ENV PATH=/opt/ricekg/bin:$PATH HOME=/data RICEKG_WORKSPACE=/data/workspace
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8501); c.request('GET', '/_stcore/health'); assert c.getresponse().status == 200"]
ENTRYPOINT ["ricekg"]
CMD ["browse", "--host", "0.0.0.0", "--port", "8501", "--no-open"]
