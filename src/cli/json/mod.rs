//! The protobuf JSON of the API's messages. A record is converted one event at a time, since
//! reflection takes many times the memory of its text.

mod reading;
mod reflection;
mod writing;

pub(super) use reading::{NEWER_RELEASE, TooNew, read};
pub(super) use reflection::reflect;
pub(super) use writing::{write, write_line};
