use std::fs::File;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use tokio_postgres::{NoTls, SimpleQueryMessage};

use super::process::{Finish, Port, Process};
use super::wait::{eventually_blocking, in_time};

const NOBODY: u32 = 65534;

/// A PostgreSQL of the test's own. Its superuser `postgres` needs no password, and other roles do.
pub struct Postgres {
    process: Process,
    pub port: Port,
    pub home: Home,
}

impl Postgres {
    pub fn start() -> Postgres {
        Postgres::with(Home::new(), "fsync = off")
    }

    /// `config` is lines of a configuration file.
    pub fn with(home: Home, config: &str) -> Postgres {
        let arguments = "--pgdata data --username postgres --encoding UTF8 --no-locale --no-sync";
        let made = home.command("initdb").args(arguments.split(' ')).finish();
        assert!(made.status.success(), "{made:?}");
        let port = Port::reserve();
        let config = format!(
            "listen_addresses = '127.0.0.1'\nport = {}\nunix_socket_directories = ''\n{config}\n",
            port.number
        );
        home.write("data/postgresql.conf", config);
        home.write(
            "data/pg_hba.conf",
            "local all postgres trust\nhost all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n",
        );
        let process = Postgres::spawn(&home);
        Postgres {
            process,
            port,
            home,
        }
    }

    fn spawn(home: &Home) -> Process {
        home.start("postgres", &["-D", "data"], "ready to accept connections")
    }

    /// Ends it as a crash would, with all of its processes.
    pub fn kill(&mut self) {
        if self.process.0.try_wait().unwrap().is_none() {
            self.process.signal("QUIT");
            self.process.exit_status();
        }
    }

    pub fn restart(&mut self) {
        self.kill();
        self.process = Postgres::spawn(&self.home);
    }

    pub fn url(&self) -> String {
        postgres_url(&self.port.address())
    }

    /// The rows of the statements, each with its columns between bars.
    pub async fn try_rows(&self, sql: &str) -> Result<Vec<String>, tokio_postgres::Error> {
        let (client, connection) = in_time(tokio_postgres::connect(&self.url(), NoTls)).await?;
        tokio::spawn(connection);
        let row = |message: &SimpleQueryMessage| {
            let SimpleQueryMessage::Row(row) = message else {
                return None;
            };
            let columns = (0..row.len()).map(|index| row.get(index).unwrap_or("NULL"));
            Some(columns.collect::<Vec<_>>().join("|"))
        };
        Ok(client
            .simple_query(sql)
            .await?
            .iter()
            .filter_map(row)
            .collect())
    }

    pub async fn rows(&self, sql: &str) -> Vec<String> {
        in_time(self.try_rows(sql)).await.unwrap()
    }

    /// The ids of the archived games, in order.
    pub async fn archived(&self) -> Vec<String> {
        self.rows("SELECT game_id FROM meydan.games ORDER BY 1")
            .await
    }

    /// Runs a client such as `psql` or `pg_dump`, and gives its output.
    pub fn run_client(&self, program: &str, arguments: &[&str]) -> String {
        let output = self
            .home
            .command(program)
            .args(arguments)
            .arg(self.url())
            .finish();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn postgres_url(address: &str) -> String {
    format!("postgres://postgres@{address}/postgres")
}

/// A PgBouncer in transaction mode, with so few server connections that its clients must share them.
pub struct PgBouncer {
    _process: Process,
    pub port: Port,
    _home: Home,
}

impl PgBouncer {
    pub fn before(postgres: &Postgres) -> PgBouncer {
        PgBouncer::with(postgres, "auth_type = trust")
    }

    /// It also knows the role `games`, with the password `secret`.
    pub fn with(postgres: &Postgres, auth: &str) -> PgBouncer {
        let (home, port) = (Home::new(), Port::reserve());
        home.write("users", "\"postgres\" \"\"\n\"games\" \"secret\"\n");
        let config = format!(
            "[databases]\npostgres = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {}\nunix_socket_dir =\n{auth}\nauth_file = users\n\
             pool_mode = transaction\ndefault_pool_size = 2\n\
             server_reset_query = DISCARD ALL\nserver_reset_query_always = 1\n",
            postgres.port.number, port.number
        );
        home.write("pgbouncer.ini", config);
        PgBouncer {
            _process: home.start("pgbouncer", &["pgbouncer.ini"], "process up"),
            port,
            _home: home,
        }
    }
}

/// A folder for a server that refuses to run as root. For root, it belongs to `nobody`.
pub struct Home {
    dir: TempDir,
    owner: Option<u32>,
}

impl Home {
    pub fn new() -> Home {
        let dir = tempfile::tempdir().unwrap();
        let is_root = dir.path().metadata().unwrap().uid() == 0;
        let owner = is_root.then_some(NOBODY);
        chown(&dir, owner, owner).unwrap();
        Home { dir, owner }
    }

    /// Only its owner can read the file, as a private key needs.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.dir.path().join(name);
        std::fs::write(&path, contents).unwrap();
        std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .unwrap();
        chown(&path, self.owner, self.owner).unwrap();
        path
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(find(program));
        command
            .current_dir(&self.dir)
            .stdin(Stdio::null())
            .env_clear()
            .env("LC_ALL", "C");
        if let Some(owner) = self.owner {
            command.uid(owner).gid(owner);
        }
        command
    }

    fn start(&self, program: &str, arguments: &[&str], says_when_ready: &str) -> Process {
        let log = self.dir.path().join("log");
        let mut command = self.command(program);
        command.args(arguments).stderr(File::create(&log).unwrap());
        let mut process = Process(command.spawn().unwrap());
        eventually_blocking(&format!("{program} starts"), || {
            let log = std::fs::read_to_string(&log).unwrap();
            assert!(
                process.0.try_wait().unwrap().is_none(),
                "{program} exited: {log}"
            );
            log.contains(says_when_ready).then_some(())
        });
        process
    }
}

/// Debian and Homebrew keep these programs off the `PATH`.
fn find(program: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten();
    let newest = versions
        .map(|version| version.unwrap().path().join("bin"))
        .max();
    let others = [
        "/usr/sbin",
        "/opt/homebrew/opt/postgresql@17/bin",
        "/usr/local/opt/postgresql@17/bin",
    ];
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .chain(newest)
        .chain(others.map(PathBuf::from))
        .map(|folder| folder.join(program))
        .find(|path| path.exists())
        .unwrap_or_else(|| panic!("cannot find {program}, which scripts/test installs"))
}
