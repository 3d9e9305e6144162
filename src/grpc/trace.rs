//! Joins a call's span to its caller's trace.

use std::sync::LazyLock;

use http::HeaderMap;
use opentelemetry::Context;
use opentelemetry::global::get_text_map_propagator;
use opentelemetry::propagation::Extractor;
use opentelemetry::trace::{Status, TraceContextExt};
use tonic::Code;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

/// A process that exports traces has set a propagator. Any other pays nothing for them.
static IS_ON: LazyLock<bool> =
    LazyLock::new(|| get_text_map_propagator(|propagator| propagator.fields().next().is_some()));

/// What a call's span is part of. There is none unless traces are exported.
pub(super) struct Parent(Box<Context>);

impl Parent {
    pub fn named_in(headers: &HeaderMap) -> Option<Parent> {
        let extract = || get_text_map_propagator(|it| it.extract(&Headers(headers)));
        IS_ON.then(|| Parent(extract().into()))
    }

    /// The call that is being served, which may end before those that follow from it.
    pub fn current() -> Option<Parent> {
        IS_ON.then(|| {
            let ids = Span::current().context().span().span_context().clone();
            Parent(Context::new().with_remote_span_context(ids).into())
        })
    }

    pub fn adopt(&self, span: &Span, service: &'static str, method: &'static str) {
        span.record("otel.name", format!("{service}/{method}"))
            .record("otel.kind", "server");
        let _ = span.set_parent(Context::clone(&self.0));
        span.set_attribute("rpc.system", "grpc");
        span.set_attribute("rpc.service", service);
        span.set_attribute("rpc.method", method);
    }
}

pub(super) fn end(span: &Span, code: Code) {
    span.set_attribute("rpc.grpc.status_code", code as i64);
    if matches!(
        code,
        Code::Unavailable | Code::DataLoss | Code::Internal | Code::DeadlineExceeded
    ) {
        span.set_status(Status::error(code.description()));
    }
}

struct Headers<'a>(&'a HeaderMap);

impl Extractor for Headers<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys().map(|name| name.as_str()).collect()
    }
}
