//! The names of methods and status codes. Only these reach logs and metrics, never a caller's text.

use std::collections::HashMap;
use std::sync::LazyLock;

use prost::Message;
use tonic::Code;

use crate::codec::api::DESCRIPTORS;

pub(super) const DESCRIPTOR_SETS: [&[u8]; 5] = [
    DESCRIPTORS,
    // With these, grpcurl can show a failure's details.
    tonic_types::pb::FILE_DESCRIPTOR_SET,
    tonic_health::pb::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
];

/// Each path with its service and method.
static METHODS: LazyLock<HashMap<String, (String, String)>> = LazyLock::new(|| {
    let sets = DESCRIPTOR_SETS
        .map(|set| prost_types::FileDescriptorSet::decode(set).expect("generated descriptors"));
    let mut methods = HashMap::new();
    for file in sets.iter().flat_map(|set| &set.file) {
        for service in &file.service {
            let name = format!("{}.{}", file.package(), service.name());
            let entry = |method: &str| (format!("/{name}/{method}"), (name.clone(), method.into()));
            methods.extend(service.method.iter().map(|method| entry(method.name())));
        }
    }
    methods
});

#[derive(Clone, Copy)]
pub(super) struct Names {
    pub service: &'static str,
    pub method: &'static str,
}

/// Of a request's path.
pub(super) fn names_of(path: &str) -> Names {
    let known = METHODS.get(path);
    let (service, method) = known.map_or(("", "unknown"), |(service, method)| (service, method));
    Names { service, method }
}

/// Whether its cost depends on how much there is to read.
pub(super) fn is_bulk_read(method: &str) -> bool {
    [
        "ListGames",
        "ListEvents",
        "FollowGames",
        "ReviewGame",
        "ListRunningGames",
    ]
    .contains(&method)
}

pub(super) fn takes_many_requests(method: &str) -> bool {
    method == "PlayGame"
}

pub(super) fn code_name(code: Code) -> &'static str {
    const NAMES: [&str; 17] = [
        "OK",
        "CANCELLED",
        "UNKNOWN",
        "INVALID_ARGUMENT",
        "DEADLINE_EXCEEDED",
        "NOT_FOUND",
        "ALREADY_EXISTS",
        "PERMISSION_DENIED",
        "RESOURCE_EXHAUSTED",
        "FAILED_PRECONDITION",
        "ABORTED",
        "OUT_OF_RANGE",
        "UNIMPLEMENTED",
        "INTERNAL",
        "UNAVAILABLE",
        "DATA_LOSS",
        "UNAUTHENTICATED",
    ];
    NAMES[code as usize]
}
