# One image for every process. From the top of the repository:
#   docker build -f deploy/Dockerfile -t prosa .
FROM --platform=$BUILDPLATFORM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags="-s -w" -o /out/ ./cmd/api ./cmd/worker ./cmd/prosa

# CA certificates and no shell. Time zones and the panel are in the programs.
FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /out/ /usr/local/bin/
# Numeric, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
# 9090 has metrics and probes, and is not for the public.
ENV PROSA_ADDR=:8080 PROSA_METRICS_ADDR=:9090
EXPOSE 8080 9090
CMD ["api"]
