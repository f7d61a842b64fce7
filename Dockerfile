# A server, alone or as a node of a cluster. docs/howto/cluster.md shows it in use.

# This image has the C compiler that the core needs.
FROM python:3.13 AS build
COPY . /source
RUN python -m venv /opt/warpgarden && /opt/warpgarden/bin/pip install --no-cache-dir '/source[cluster]'

FROM python:3.13-slim
RUN useradd --system --create-home warpgarden && install -d -o warpgarden /world
COPY --from=build /opt/warpgarden /opt/warpgarden
ENV PATH=/opt/warpgarden/bin:$PATH
USER warpgarden
VOLUME /world
EXPOSE 7470
ENTRYPOINT ["warpgarden"]
CMD ["host", "--world", "/world"]
