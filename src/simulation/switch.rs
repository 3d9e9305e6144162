use std::time::Duration;

use tokio::sync::watch;
use tokio::time::sleep;

/// A condition that holds while any of the faults that cause it lasts.
#[derive(Default)]
pub struct Switch(watch::Sender<u32>);

impl Switch {
    pub async fn hold_for(&self, length: Duration) {
        self.hold_during(sleep(length)).await;
    }

    pub async fn hold_during(&self, work: impl Future<Output = ()>) {
        self.0.send_modify(|faults| *faults += 1);
        work.await;
        self.0.send_modify(|faults| *faults -= 1);
    }

    pub fn is_on(&self) -> bool {
        *self.0.borrow() > 0
    }

    pub async fn until_off(&self) {
        while self.is_on() {
            let _ = self.0.subscribe().changed().await;
        }
    }

    pub async fn until_on(&self) {
        while !self.is_on() {
            let _ = self.0.subscribe().changed().await;
        }
    }
}
