use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::any_value::Value::StringValue;
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;

use crate::start::refusal_of;
use crate::support::*;
use crate::tokens::path;
use crate::transport::Pki;
use meydan::v1::play_game_request::Kind;

type Spans = Arc<Mutex<Vec<Span>>>;

/// Takes OTLP. With `tls` it also requires a client certificate from that authority.
async fn collector(protocol: &str, tls: Option<&Pki>) -> (String, Spans) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let scheme = if tls.is_some() { "https" } else { "http" };
    let url = format!("{scheme}://{}", listener.local_addr().unwrap());
    let (is_grpc, spans) = (protocol == "grpc", Spans::default());
    let (tls, collected) = (tls.map(|pki| acceptor(pki, is_grpc)), spans.clone());
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let spans = collected.clone();
            match &tls {
                None => _ = tokio::spawn(collect(socket, is_grpc, spans)),
                Some(tls) => {
                    if let Ok(stream) = tls.accept(socket).await {
                        tokio::spawn(collect(stream, is_grpc, spans));
                    }
                }
            }
        }
    });
    (url, spans)
}

fn acceptor(pki: &Pki, is_grpc: bool) -> TlsAcceptor {
    let certificate = |file| CertificateDer::from_pem_file(file).unwrap();
    let mut roots = rustls::RootCertStore::empty();
    roots.add(certificate(&pki.authority)).unwrap();
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone())
        .build()
        .unwrap();
    let key = PrivateKeyDer::from_pem_file(&pki.key).unwrap();
    let mut config = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(clients)
        .with_single_cert(vec![certificate(&pki.certificate)], key)
        .unwrap();
    config
        .alpn_protocols
        .extend(is_grpc.then(|| b"h2".to_vec()));
    Arc::new(config).into()
}

async fn collect(
    io: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    is_grpc: bool,
    spans: Spans,
) {
    let framing = if is_grpc { 5 } else { 0 };
    let service = hyper::service::service_fn(move |request: http::Request<Incoming>| {
        let spans = spans.clone();
        async move {
            let body = request.collect().await.unwrap().to_bytes();
            let export = ExportTraceServiceRequest::decode(&body[framing..]).unwrap();
            let scopes = export
                .resource_spans
                .into_iter()
                .flat_map(|r| r.scope_spans);
            spans.lock().unwrap().extend(scopes.flat_map(|s| s.spans));
            let reply = http::Response::builder().header("grpc-status", "0");
            Ok::<_, Infallible>(reply.body("\0".repeat(framing)).unwrap())
        }
    });
    let io = TokioIo::new(io);
    let _ = match is_grpc {
        true => {
            http2::Builder::new(TokioExecutor::new())
                .serve_connection(io, service)
                .await
        }
        false => http1::Builder::new().serve_connection(io, service).await,
    };
}

#[tokio::test]
async fn a_trace_continues_the_callers_and_has_a_span_for_the_store() {
    let (trace, parent) = ("0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331");
    for (protocol, disabled) in [
        ("http/protobuf", "false"),
        ("grpc", "false"),
        ("grpc", "true"),
    ] {
        let (redis, (url, spans)) = (Redis::start(), collector(protocol, None).await);
        let variables = [
            ("OTEL_EXPORTER_OTLP_ENDPOINT", &*url),
            ("OTEL_EXPORTER_OTLP_PROTOCOL", protocol),
            ("OTEL_SDK_DISABLED", disabled),
        ];
        let mut replica = Replica::with_variables(
            &["--redis-url", &redis.url(), "--shutdown-timeout", "5m"],
            &variables,
        )
        .await;
        replica.client().create(mangala("g")).await;
        let mut request = tonic::Request::new(sow("g", "ayşe", 1));
        request.metadata_mut().insert(
            "traceparent",
            format!("00-{trace}-{parent}-01").parse().unwrap(),
        );
        replica.client().games().make_move(request).await.unwrap();
        let mut play = Play::over_grpc(&replica.client(), Kind::Watch(watch_as("g", "bora")))
            .await
            .unwrap();
        play.ask(Kind::Resign(Default::default())).await;
        replica.process.signal("TERM");
        assert!(replica.exit_status().await.success());

        let spans = spans.lock().unwrap();
        if disabled == "true" {
            assert_eq!(spans.len(), 0);
            continue;
        }
        let call = spans
            .iter()
            .find(|span| span.name == "meydan.v1.GameService/MakeMove")
            .expect(protocol);
        assert_eq!(
            (
                hex::encode(&call.trace_id),
                hex::encode(&call.parent_span_id)
            ),
            (trace.into(), parent.into())
        );
        for (key, value) in [
            ("game_id", "g"),
            ("rpc.service", "meydan.v1.GameService"),
            ("rpc.method", "MakeMove"),
        ] {
            let found = call.attributes.iter().find(|each| each.key == key);
            let found = found.and_then(|each| each.value.clone()?.value);
            assert_eq!(found, Some(StringValue(value.into())), "{key}");
        }
        assert!(
            spans
                .iter()
                .any(|span| span.name == "store" && span.parent_span_id == call.span_id)
        );

        let [stream, request] = ["PlayGame", "Resign"].map(|method| {
            let found = spans.iter().find(|span| span.name.ends_with(method));
            found.expect(method)
        });
        assert_eq!(request.parent_span_id, stream.span_id);
        assert!(request.attributes.iter().any(|each| each.key == "game_id"));
        assert!(
            spans
                .iter()
                .any(|span| span.parent_span_id == request.span_id)
        );
    }
}

#[tokio::test]
async fn a_collector_with_tls_is_trusted_by_its_variable_or_by_the_system() {
    let (pki, stranger) = (Pki::new(), Pki::new());
    for protocol in ["http/protobuf", "grpc"] {
        for (variable, trusted, arrives) in [
            ("OTEL_EXPORTER_OTLP_CERTIFICATE", &pki, true),
            ("OTEL_EXPORTER_OTLP_TRACES_CERTIFICATE", &pki, true),
            ("SSL_CERT_FILE", &pki, true),
            ("OTEL_EXPORTER_OTLP_CERTIFICATE", &stranger, false),
        ] {
            let (url, spans) = collector(protocol, Some(&pki)).await;
            let variables = [
                ("OTEL_EXPORTER_OTLP_ENDPOINT", &*url),
                ("OTEL_EXPORTER_OTLP_PROTOCOL", protocol),
                (
                    "OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE",
                    path(&pki.certificate),
                ),
                ("OTEL_EXPORTER_OTLP_CLIENT_KEY", path(&pki.key)),
                (variable, path(&trusted.authority)),
            ];
            let mut replica =
                Replica::with_variables(&["--shutdown-timeout", "5m"], &variables).await;
            replica.client().create(mangala("g")).await;
            replica.process.signal("TERM");
            assert!(replica.exit_status().await.success());
            let has_arrived = !spans.lock().unwrap().is_empty();
            assert_eq!(has_arrived, arrives, "{protocol}, {variable}");
        }
    }
}

#[tokio::test]
async fn an_unknown_exporter_is_a_warning_and_a_missing_certificate_an_error() {
    let replica = Replica::with_variables(&[], &[("OTEL_TRACES_EXPORTER", "zipkin")]).await;
    assert!(replica.log().contains("ignoring this OTEL_TRACES_EXPORTER"));
    replica.client().create(mangala("g")).await;

    let (url, _) = collector("http/protobuf", Some(&Pki::new())).await;
    let variables = [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &*url),
        ("OTEL_EXPORTER_OTLP_CERTIFICATE", "none.pem"),
    ];
    assert!(refusal_of(&[], &variables).contains("OTEL_EXPORTER_OTLP_CERTIFICATE"));
}
