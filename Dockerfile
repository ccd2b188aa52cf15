# `make image` writes the same image with no container engine; a test holds the two together.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN GOOS=linux GOARCH=$TARGETARCH make build

FROM scratch
COPY --from=build /src/bin/podmedic /podmedic
LABEL org.opencontainers.image.licenses=Apache-2.0
LABEL org.opencontainers.image.title=podmedic
# For `kubectl exec ds/podmedic -- podmedic explain`.
ENV PATH=/
USER 65534:65534
ENTRYPOINT ["/podmedic"]
