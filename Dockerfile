FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && useradd --system pbem \
    && install -d -o pbem -m 700 /data
USER pbem
ENV PBEM_DATA=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/livez')"]
ENTRYPOINT ["pbem"]
CMD ["serve", "--host", "0.0.0.0"]
