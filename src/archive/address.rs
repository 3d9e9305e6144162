//! Where PostgreSQL is, and how to log in.

use std::convert::Infallible;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::url::{Url, is_on_this_machine, is_unix_socket};
use crate::renewable::{self, Renewable};
use crate::tls::{self, Check, Identity};

pub(crate) struct Address {
    /// One for each host.
    pub(super) hosts: Vec<Config>,
    /// What a server must be, most wanted first.
    pub(super) session_kinds: &'static [SessionKind],
    pub(super) tls: Renewable<MakeRustlsConnect>,
    pub(super) password: Option<Renewable<Vec<u8>>>,
}

/// A value of libpq's `target_session_attrs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SessionKind {
    Any,
    ReadWrite,
    ReadOnly,
    Primary,
    Standby,
}

impl Address {
    /// `ca` has the certificates to trust in place of the system's. No error names the password.
    pub fn new(
        url: &str,
        password_file: Option<&PathBuf>,
        ca: Option<&PathBuf>,
    ) -> anyhow::Result<Address> {
        let mut url = Url::split(url).context("--archive-url")?;
        let mut take = |name| url.take(name).context("--archive-url");
        let (mode, wanted) = (take("sslmode")?, take("target_session_attrs")?);
        let files = TlsFiles::new(ca, take("sslrootcert")?, take("sslcert")?, take("sslkey")?)?;
        let mut hosts = url.into_configs().context("--archive-url")?;

        let (ssl_mode, check) = security(mode.as_deref(), &files.authorities, &hosts)?;
        for host in &mut hosts {
            // PostgreSQL speaks no TLS there, so libpq ignores the mode.
            host.ssl_mode(if is_unix_socket(host) {
                SslMode::Disable
            } else {
                ssl_mode
            });
        }
        let read_password = |path| {
            let flag = "--archive-password-file";
            renewable::password("archive password", flag, path, Ok::<_, Infallible>)
        };
        Ok(Address {
            session_kinds: session_kinds(wanted.as_deref(), hosts.len())?,
            hosts,
            password: password_file.map(read_password).transpose()?,
            tls: files.into_connector(check)?,
        })
    }
}

enum Authorities {
    Unnamed,
    OfSystem,
    /// With the setting that names it.
    File(PathBuf, &'static str),
}

struct TlsFiles {
    authorities: Authorities,
    certificate_and_key: Option<(PathBuf, PathBuf)>,
}

impl TlsFiles {
    fn new(
        ca: Option<&PathBuf>,
        root_certificate: Option<String>,
        certificate: Option<String>,
        key: Option<String>,
    ) -> anyhow::Result<TlsFiles> {
        let authorities = match (ca, root_certificate.as_deref()) {
            (None, None) => Authorities::Unnamed,
            (None, Some("system")) => Authorities::OfSystem,
            (None, Some(path)) => Authorities::File(path.into(), "--archive-url's sslrootcert"),
            (Some(path), None) => Authorities::File(path.clone(), "--archive-ca"),
            (Some(_), Some(_)) => bail!("give either --archive-ca or sslrootcert in --archive-url"),
        };
        ensure!(
            certificate.is_some() == key.is_some(),
            "--archive-url: give both sslcert and sslkey, or neither"
        );
        Ok(TlsFiles {
            authorities,
            certificate_and_key: certificate.map(Into::into).zip(key.map(Into::into)),
        })
    }

    fn into_connector(self, check: Check) -> anyhow::Result<Renewable<MakeRustlsConnect>> {
        let identity = self.certificate_and_key.clone();
        let mut paths: Vec<PathBuf> = identity.into_iter().flat_map(<[_; 2]>::from).collect();
        if let Authorities::File(path, _) = &self.authorities {
            paths.push(path.clone());
        }
        Renewable::new("archive certificates", &paths, move || {
            self.connector(check.clone())
        })
    }

    fn connector(&self, check: Check) -> anyhow::Result<MakeRustlsConnect> {
        let authorities = match &self.authorities {
            Authorities::File(path, setting) => Some(tls::certificates(path).context(*setting)?),
            Authorities::Unnamed | Authorities::OfSystem => None,
        };
        let identity = self.certificate_and_key.as_ref().map(|(chain, key)| {
            Identity::read((chain, "sslcert"), (key, "sslkey")).context("--archive-url")
        });
        let mut config = tls::client(check, authorities, identity.transpose()?)?;
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(MakeRustlsConnect::new(config))
    }
}

fn security(
    mode: Option<&str>,
    authorities: &Authorities,
    hosts: &[Config],
) -> anyhow::Result<(SslMode, Check)> {
    use Authorities::{File, Unnamed};
    Ok(match (mode, authorities) {
        (None, Unnamed) if hosts.iter().all(is_on_this_machine) => {
            (SslMode::Prefer, Check::Nothing)
        }
        (None | Some("require" | "verify-full"), _) => (SslMode::Require, Check::FULL),
        (Some("verify-ca"), File(..)) => (SslMode::Require, Check::Issuer),
        // Any site's certificate would pass with the system's authorities.
        (Some("verify-ca"), _) => bail!("--archive-url: sslmode=verify-ca needs --archive-ca"),
        (Some("disable"), Unnamed) => (SslMode::Disable, Check::Nothing),
        (Some("allow" | "prefer"), Unnamed) => (SslMode::Prefer, Check::Nothing),
        (Some(mode @ ("disable" | "allow" | "prefer")), _) => bail!(
            "--archive-url: sslmode={mode} would not keep to the authority that is given. Leave \
             sslmode out, or else --archive-ca and sslrootcert"
        ),
        (Some(_), _) => bail!(
            "--archive-url: sslmode must be disable, allow, prefer, require, verify-ca or verify-full"
        ),
    })
}

fn session_kinds(
    wanted: Option<&str>,
    host_count: usize,
) -> anyhow::Result<&'static [SessionKind]> {
    Ok(match wanted.unwrap_or("any") {
        "any" if host_count == 1 => &[SessionKind::Any],
        // Otherwise a standby that came first would be chosen again after each failed write.
        "any" => &[SessionKind::ReadWrite, SessionKind::Any],
        "read-write" => &[SessionKind::ReadWrite],
        "read-only" => &[SessionKind::ReadOnly],
        "primary" => &[SessionKind::Primary],
        "standby" => &[SessionKind::Standby],
        "prefer-standby" => &[SessionKind::Standby, SessionKind::Any],
        _ => bail!(
            "--archive-url: target_session_attrs must be any, read-write, read-only, primary, \
             standby or prefer-standby"
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beyond_loopback_the_certificate_is_checked_by_default() {
        for (hosts, is_checked) in [
            ("127.0.0.1", false),
            ("LOCALHOST,[::1]", false),
            ("db?hostaddr=127.0.0.1", false),
            ("db", true),
            ("10.0.0.1", true),
            ("localhost,db", true),
            ("localhost?hostaddr=10.0.0.1", true),
        ] {
            let url = format!("postgres://{hosts}");
            let configs = Url::split(&url).unwrap().into_configs().unwrap();
            let found = security(None, &Authorities::Unnamed, &configs).unwrap();
            assert_eq!(
                found == (SslMode::Require, Check::FULL),
                is_checked,
                "{hosts}"
            );
        }
    }
}
