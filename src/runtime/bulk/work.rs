use std::ops::Add;

/// What something costs a replica and its store, as the number of events that take as long to read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Work(pub(super) usize);

impl Work {
    pub const CALL: Work = Work(64);
    /// One round trip to the store, or one message on a stream.
    pub const MESSAGE: Work = Work(16);
    /// Far less than its search takes, since that has a thread of its own.
    pub const REVIEW: Work = Work(100 * Work::CALL.0);

    /// Or anything as small, such as a game that is encoded already.
    pub fn events(count: usize) -> Work {
        Work(count)
    }

    /// One read of a log, of up to that many events.
    pub fn log_read(count: u32) -> Work {
        Work::CALL + Work::events(count as usize)
    }

    /// Writing that many bytes of protobuf as JSON.
    pub fn json(bytes: usize) -> Work {
        Work(bytes / 16)
    }

    /// Loading or working out that many states.
    pub fn states(count: usize) -> Work {
        Work(8 * count)
    }
}

impl Add for Work {
    type Output = Work;

    fn add(self, other: Work) -> Work {
        Work(self.0 + other.0)
    }
}
