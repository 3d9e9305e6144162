use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use redis::{FromRedisValue, RedisResult, ToRedisArgs};
use tempfile::TempDir;

use super::process::{Finish, Port, Process};
use super::wait::eventually_blocking;

const CLOCK_LIBRARY: &str = "shifted_clock.so";
const CLOCK_SHIFT: &str = "clock_shift";

/// A `redis-server` of the test's own. `REDIS_SERVER` names another program, such as Valkey.
pub struct Redis {
    pub process: Process,
    pub port: Port,
    pub dir: TempDir,
    arguments: Vec<String>,
}

impl Redis {
    pub fn start() -> Redis {
        Redis::with("", &[])
    }

    /// `config` is lines of a configuration file.
    pub fn with(config: &str, arguments: &[&str]) -> Redis {
        Redis::in_dir(tempfile::tempdir().unwrap(), config, arguments)
    }

    /// For [`Redis::shift_clock`], on Linux.
    pub fn with_own_clock() -> Redis {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(CLOCK_SHIFT), 0_i64.to_ne_bytes()).unwrap();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/shifted_clock.c");
        let flags = ["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"];
        let mut compile = Command::new("cc");
        compile.args(flags).args([source, "-o", CLOCK_LIBRARY]);
        let compiled = compile.current_dir(&dir).finish();
        assert!(compiled.status.success(), "{compiled:?}");
        Redis::in_dir(dir, "", &[])
    }

    /// Sets this process's clock that far from the machine's.
    pub fn shift_clock(&self, seconds: i64) {
        let file = File::options()
            .write(true)
            .open(self.dir.path().join(CLOCK_SHIFT));
        file.unwrap().write_all(&seconds.to_ne_bytes()).unwrap();
    }

    pub fn in_dir(dir: TempDir, config: &str, arguments: &[&str]) -> Redis {
        let port = Port::reserve();
        let save = if arguments.contains(&"--sentinel") {
            ""
        } else {
            "save \"\""
        };
        let config = format!(
            "bind 127.0.0.1\nport {}\nlogfile log\n{save}\n{config}\n",
            port.number
        );
        std::fs::write(dir.path().join("redis.conf"), config).unwrap();
        let arguments: Vec<String> = arguments.iter().map(|&argument| argument.into()).collect();
        let mut redis = Redis {
            process: spawn(&dir, &arguments),
            port,
            dir,
            arguments,
        };
        redis.await_start();
        redis
    }

    /// Kills it if need be, and starts it on the same port and files.
    pub fn restart(&mut self) {
        self.process.kill();
        self.process = spawn(&self.dir, &self.arguments);
        self.await_start();
    }

    fn await_start(&mut self) {
        eventually_blocking("Redis starts", || {
            let log = || std::fs::read_to_string(self.dir.path().join("log"));
            let is_alive = self.process.0.try_wait().unwrap().is_none();
            assert!(is_alive, "Redis did not start: {:?}", log());
            let answer = self.try_run::<()>("PING");
            let is_up = !answer.is_err_and(|error| error.code() != Some("NOAUTH"));
            is_up.then_some(())
        });
    }

    pub fn url(&self) -> String {
        format!("redis://{}", self.port.address())
    }

    pub fn call<T: FromRedisValue>(&self, command: impl ToRedisArgs) -> RedisResult<T> {
        let mut connection =
            redis::Client::open(self.url())?.get_connection_with_timeout(Duration::from_secs(5))?;
        connection.set_read_timeout(Some(Duration::from_secs(60)))?;
        redis::Cmd::new().arg(command).query(&mut connection)
    }

    pub fn try_run<T: FromRedisValue>(&self, words: &str) -> RedisResult<T> {
        self.call(words.split(' ').collect::<Vec<_>>())
    }

    pub fn run<T: FromRedisValue>(&self, words: &str) -> T {
        self.try_run(words)
            .unwrap_or_else(|error| panic!("{words}: {error}"))
    }

    pub fn keys(&self, pattern: &str) -> Vec<String> {
        let mut keys: Vec<String> = self.run(&format!("KEYS {pattern}"));
        keys.sort();
        keys
    }

    /// The key of that kind, such as `game` or `events`, of one game.
    pub fn key_of(&self, kind: &str, game: &str) -> String {
        self.keys(&format!("*}}:{kind}:{game}"))
            .pop()
            .expect("the key exists")
    }

    /// The key of that name, such as `due`, in one game's partition.
    pub fn partition_key(&self, name: &str, game: &str) -> String {
        self.key_of("game", game)
            .replace(&format!("game:{game}"), name)
    }

    /// How many events one game has.
    pub fn version_of(&self, game: &str) -> u32 {
        self.run(&format!("LLEN {}", self.key_of("events", game)))
    }

    /// When a game is scheduled in that queue.
    pub fn scheduled(&self, queue: &str, game: &str) -> Option<SystemTime> {
        let millis: Option<f64> = self.run(&format!(
            "ZSCORE {} {game}",
            self.partition_key(queue, game)
        ));
        Some(SystemTime::UNIX_EPOCH + Duration::from_millis(millis? as u64))
    }

    /// The keys that have the text in their name or anywhere in their value.
    pub fn keys_holding(&self, text: &str) -> Vec<String> {
        self.run::<()>("CONFIG SET rdbcompression no");
        let holds = |key: &String| {
            let value: Option<Vec<u8>> = self.call(("DUMP", key)).unwrap();
            key.contains(text) || String::from_utf8_lossy(&value.unwrap_or_default()).contains(text)
        };
        self.keys("*").into_iter().filter(holds).collect()
    }

    /// Whether the service has started the game's expiry.
    pub fn is_expiring(&self, game: &str) -> bool {
        self.run::<i64>(&format!("PTTL {}", self.key_of("game", game))) > 0
    }

    /// Has those of the games whose expiry has started go now, as if their time had come.
    pub fn hasten_expiry(&self, games: &[String]) {
        const HASTEN: &str = "
            local is_chosen = {}
            for _, id in ipairs(ARGV) do is_chosen[id] = true end
            for _, key in ipairs(redis.call('KEYS', '*}:*:*')) do
              local id = string.match(key, '}:%a+:(.+)')
              if is_chosen[id] and redis.call('PTTL', key) > 0 then redis.call('DEL', key) end
            end
            for _, key in ipairs(redis.call('KEYS', '*}:archived')) do
              for _, listing in ipairs(redis.call('ZRANGE', key, 0, -1)) do
                if is_chosen[string.match(listing, '^%d+ %x+ ([^\\n]+)')] then
                  redis.call('ZADD', key, 0, listing)
                  redis.call('ZREM', string.gsub(key, 'archived$', 'leaving'), string.match(listing, '^[^\\n]*'))
                end
              end
            end";
        self.call::<()>(("EVAL", HASTEN, 0, games)).unwrap();
    }

    /// Makes an archived game due to leave, as if its time had come.
    pub fn hasten_departure(&self, game: &str) {
        let leaving = self.partition_key("leaving", game);
        self.run::<()>(&format!("ZUNIONSTORE {leaving} 1 {leaving} WEIGHTS 0"));
    }

    /// Makes the notifications that await their acknowledgement due again, as if their time had come.
    pub fn hasten_redelivery(&self) {
        const HASTEN: &str = "
            for _, key in ipairs(redis.call('KEYS', '*}:news')) do
              for _, id in ipairs(redis.call('ZRANGE', key, 0, -1)) do
                redis.call('ZADD', key, redis.call('TIME')[1] * 1000, id)
              end
              redis.call('PUBLISH', key, '')
            end";
        self.call::<()>(("EVAL", HASTEN, 0)).unwrap();
    }

    pub fn time(&self) -> SystemTime {
        let (seconds, micros) = self.run("TIME");
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds) + Duration::from_micros(micros)
    }

    /// How often a command has run or been refused, those inside scripts included.
    pub fn calls_of(&self, command: &str) -> u64 {
        let stats = self.info(&format!("cmdstat_{command}"));
        let counts = stats.split(',').filter_map(|pair| {
            pair.strip_prefix("calls=")
                .or(pair.strip_prefix("rejected_calls="))
        });
        counts.map(|count| count.parse::<u64>().unwrap()).sum()
    }

    pub fn info(&self, field: &str) -> String {
        let info: String = self.try_run("INFO everything").unwrap_or_default();
        info.lines()
            .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))
            .unwrap_or_default()
            .into()
    }
}

fn spawn(dir: &TempDir, arguments: &[String]) -> Process {
    let program = std::env::var("REDIS_SERVER").unwrap_or("redis-server".into());
    let mut command = Command::new(&program);
    let clock_library = dir.path().join(CLOCK_LIBRARY);
    if clock_library.exists() {
        command.env("LD_PRELOAD", clock_library);
        command.env("CLOCK_SHIFT_FILE", CLOCK_SHIFT);
    }
    let child = command
        .arg("redis.conf")
        .args(arguments)
        .current_dir(dir)
        .stdin(Stdio::null())
        .spawn();
    Process(child.unwrap_or_else(|error| {
        panic!("cannot run {program}, which scripts/test installs: {error}")
    }))
}
