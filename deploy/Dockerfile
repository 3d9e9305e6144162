# Build from the repository's root: docker build -f deploy/Dockerfile -t meydan .
FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/src/target \
    cargo build --release --locked --bin meydan && cp target/release/meydan /meydan

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /meydan /usr/local/bin/meydan
USER 65532:65532
ENV MEYDAN_LISTEN=0.0.0.0:50051
EXPOSE 50051
HEALTHCHECK --interval=5s --timeout=4s CMD ["/usr/local/bin/meydan", "health"]
ENTRYPOINT ["/usr/local/bin/meydan"]
CMD ["serve"]
