# The context is a folder with one wd-*-bin.tgz. From the project's root, after "mvn package":
#
#   docker build -f wd-distribution/src/image/Dockerfile -t wd wd-distribution/target
ARG BASE=docker.io/library/eclipse-temurin:25-jre

FROM ${BASE} AS archive
ADD wd-*-bin.tgz /unpacked/
RUN mv /unpacked/wd-* /opt/wd

FROM ${BASE}
COPY --from=archive --chown=0:0 /opt/wd /opt/wd
# Makes every start of this image faster. It belongs to this JVM, so it cannot come with the archive.
# wd runs without it too, so a plugin that needs keys to start does not fail the build.
RUN /opt/wd/bin/wd archive-classes || true
# Hadoop's libraries need the user to have a name.
RUN groupadd --gid 10001 wd \
    && useradd --uid 10001 --gid wd --home-dir /opt/wd/state --no-create-home --shell /usr/sbin/nologin wd \
    && install -d -o wd -g wd -m 0700 /opt/wd/state

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV SERVER_CONFIG=/etc/wd/wd-server.yml
ENV FEDERATION_CONFIG=/etc/wd/wd-federation.yml
# bin/wd exits after an OutOfMemoryError, whatever this is set to, so run the container with a restart policy.
ENV JAVA_OPTS=-XX:MaxRAMPercentage=60
EXPOSE 48869 18000
ENTRYPOINT ["/opt/wd/bin/wd"]
CMD ["serve"]
