# compose.yaml runs this behind Caddy. With `docker run`, give --stop-timeout 90.
FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && useradd --system pbem \
    && install -d -o pbem -m 700 /data
USER pbem
ENV PBEM_DATA=/data
VOLUME /data
EXPOSE 8000
# A worker has no port. /healthz, on a container that serves, says whether one is working.
HEALTHCHECK --start-period=1m CMD grep -qzx worker /proc/1/cmdline \
    || python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/livez')"
ENTRYPOINT ["pbem"]
CMD ["serve", "--host", "0.0.0.0"]
