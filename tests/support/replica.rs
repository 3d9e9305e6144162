use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};

use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::process::{Finish, Port, Process};
use super::{Client, eventually, in_time, until};

/// The binary, with none of the developer's own settings.
pub fn meydan(arguments: &[&str]) -> Command {
    let mut command = without_settings(Command::new(env!("CARGO_BIN_EXE_meydan")));
    command.args(arguments);
    command
}

pub fn without_settings(mut command: Command) -> Command {
    let is_setting = |name: &String| name.starts_with("MEYDAN_") || name.starts_with("OTEL_");
    for name in std::env::vars().map(|(name, _)| name).filter(is_setting) {
        command.env_remove(name);
    }
    // The tests' Redis servers keep nothing on disk, which makes them quick.
    command.env("MEYDAN_ALLOW_VOLATILE_REDIS", "true");
    command.stdin(Stdio::null());
    command
}

/// What `meydan verify` says of a game that has ended, and that must hold.
pub fn verify(id: &str, address: &str) -> String {
    let output = meydan(&["verify", id, "--target", address]).finish();
    assert!(output.status.success(), "{id}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// One of the examples, which a plain `cargo test` builds.
pub fn example(name: &str) -> Command {
    let path = PathBuf::from(env!("CARGO_BIN_EXE_meydan"))
        .with_file_name("examples")
        .join(name);
    assert!(path.exists(), "run `cargo build --examples` first");
    Command::new(path)
}

/// A `meydan serve` process.
pub struct Replica {
    pub process: Process,
    pub port: Port,
    metrics_port: Port,
    command: Command,
    log: Arc<Mutex<String>>,
    folder: tempfile::TempDir,
}

impl Replica {
    pub async fn start(flags: &[&str]) -> Replica {
        Replica::with_variables(flags, &[]).await
    }

    pub async fn with_variables(flags: &[&str], variables: &[(&str, &str)]) -> Replica {
        let mut program = meydan(&[]);
        program.envs(variables.iter().copied());
        Replica::of(program, flags).await
    }

    /// `command` is any build of `meydan`, without arguments.
    pub async fn of(mut command: Command, flags: &[&str]) -> Replica {
        let (port, metrics_port) = (Port::reserve(), Port::reserve());
        command.args([
            "serve",
            "--listen",
            &port.address(),
            "--metrics-listen",
            &metrics_port.address(),
        ]);
        let folder = tempfile::tempdir().unwrap();
        command
            .args(flags)
            .current_dir(&folder)
            .stderr(Stdio::piped());
        let log = Arc::default();
        let mut replica = Replica {
            process: spawn(&mut command, &log),
            port,
            metrics_port,
            command,
            log,
            folder,
        };
        replica.await_start().await;
        replica
    }

    /// Kills it if need be, and starts it on the same port.
    pub async fn restart(&mut self) {
        self.process.kill();
        assert!(!self.log().contains("panicked"), "{}", self.log());
        self.log = Arc::default();
        self.process = spawn(&mut self.command, &self.log);
        self.await_start().await;
    }

    async fn await_start(&mut self) {
        until("the replica listens", async || {
            assert!(
                self.process.0.try_wait().unwrap().is_none(),
                "the replica exited: {}",
                self.log()
            );
            self.log().contains("listening")
        })
        .await;
    }

    /// Where its games are, unless its flags name a store.
    pub fn data_file(&self) -> PathBuf {
        self.folder.path().join("meydan.db")
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub async fn await_log(&self, text: &str) {
        until(&format!("the log has {text:?}"), async || {
            self.log().contains(text)
        })
        .await;
    }

    pub async fn exit_status(&mut self) -> ExitStatus {
        eventually("the replica exits", async || {
            self.process.0.try_wait().unwrap()
        })
        .await
    }

    pub fn address(&self) -> String {
        self.port.address()
    }

    /// A client with a connection of its own.
    pub fn client(&self) -> Client {
        Client::to(&self.address())
    }

    pub async fn is_serving(&self, service: &str) -> bool {
        let answer = HealthClient::new(self.client().channel)
            .check(HealthCheckRequest {
                service: service.into(),
            })
            .await;
        answer.is_ok_and(|answer| answer.get_ref().status() == ServingStatus::Serving)
    }

    pub async fn await_readiness(&self, ready: bool) {
        until("readiness changes", async || {
            self.is_serving("meydan.v1.GameService").await == ready
        })
        .await;
    }

    pub async fn metrics(&self) -> String {
        let url = format!("http://{}/metrics", self.metrics_port.address());
        in_time(async { reqwest::get(url).await?.text().await })
            .await
            .unwrap()
    }

    pub async fn await_risk(&self, cause: &str, is_raised: bool) {
        let series = format!("meydan_redis_at_risk{{cause=\"{cause}\"}}");
        until(&format!("{series} is {is_raised}"), async || {
            (self.metric(&series).await > 0.0) == is_raised
        })
        .await;
    }

    pub async fn stuck_seconds(&self, work: &str) -> f64 {
        self.metric(&format!("meydan_stuck_seconds{{work=\"{work}\"}}"))
            .await
    }

    /// The sum of the series that begin with that text.
    pub async fn metric(&self, series: &str) -> f64 {
        let text = self.metrics().await;
        let lines = text.lines().filter(|line| line.starts_with(series));
        lines
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        let log = self.log();
        if std::thread::panicking() {
            eprintln!("--- end of the log of {}", self.address());
            log.lines()
                .skip(log.lines().count().saturating_sub(5))
                .for_each(|line| eprintln!("{line}"));
        } else {
            assert!(!log.contains("panicked"), "{log}");
        }
    }
}

fn spawn(command: &mut Command, log: &Arc<Mutex<String>>) -> Process {
    let mut child = command.spawn().unwrap();
    let (lines, log) = (
        BufReader::new(child.stderr.take().unwrap()).lines(),
        log.clone(),
    );
    std::thread::spawn(move || {
        lines
            .map_while(Result::ok)
            .for_each(|line| *log.lock().unwrap() += &(line + "\n"))
    });
    Process(child)
}
