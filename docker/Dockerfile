# docker build --file docker/Dockerfile --tag tilewright .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release && strip target/release/tilewright \
    && docker/assemble target/release/tilewright /image

FROM scratch
COPY --from=build /image /
USER 65532:65532
ENV TILEWRIGHT_LISTEN=0.0.0.0:2048 XDG_DATA_HOME=/data SQLITE_TMPDIR=/data
VOLUME /data
EXPOSE 2048
HEALTHCHECK --interval=10s --timeout=10s --start-period=20s CMD ["/tilewright", "health"]
ENTRYPOINT ["/tilewright"]
CMD ["serve"]
