//! The names of methods and status codes. Only these reach logs and metrics, never a caller's text.

use std::collections::HashMap;
use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, MethodDescriptor, ServiceDescriptor};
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

/// All that the server speaks: the contract, the details of errors, health and reflection.
pub(super) static SERVED: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let mut pool = DescriptorPool::new();
    for set in DESCRIPTOR_SETS {
        let added = pool.decode_file_descriptor_set(set);
        added.expect("generated descriptors");
    }
    pool
});

/// By path.
static METHODS: LazyLock<HashMap<String, (ServiceDescriptor, MethodDescriptor)>> =
    LazyLock::new(|| {
        let mut methods = HashMap::new();
        for service in SERVED.services() {
            for method in service.methods() {
                let path = format!("/{}/{}", service.full_name(), method.name());
                methods.insert(path, (service.clone(), method));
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
    let (service, method) = match METHODS.get(path) {
        Some((service, method)) => (service.full_name(), method.name()),
        None => ("", "unknown"),
    };
    Names { service, method }
}

pub(super) fn method_at(path: &str) -> Option<&'static MethodDescriptor> {
    METHODS.get(path).map(|(_, method)| method)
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
