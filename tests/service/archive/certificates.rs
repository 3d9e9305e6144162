//! Certificates that psql takes, and that the web's rules would not.

use super::assert_archives;
use super::hosting::deploy;
use crate::start::refusal_of;
use crate::support::*;
use crate::transport::fixture;

/// It shows that certificate, and takes any client's that `root` has signed.
fn start(name: &str, more_config: &str) -> Postgres {
    let home = Home::new();
    let copy = |name: &str| home.write(name, std::fs::read(fixture(name)).unwrap());
    let [certificate, key, root] =
        [&format!("{name}.crt"), &format!("{name}.key"), "root.crt"].map(copy);
    let config = format!(
        "fsync = off\nssl = on\nssl_cert_file = '{}'\nssl_key_file = '{}'\nssl_ca_file = '{}'\n{more_config}",
        certificate.display(),
        key.display(),
        root.display()
    );
    Postgres::with(home, &config)
}

fn url(postgres: &Postgres, host: &str, query: &str) -> String {
    let port = postgres.port.number;
    format!("postgres://postgres@{host}:{port}/postgres?hostaddr=127.0.0.1&{query}")
}

fn assert_refused(url: &str, mend: &str) {
    let message = refusal_of(&["--archive-url", url], &[]);
    assert!(message.contains(mend), "{url}: {message}");
}

fn trusting(name: &str) -> String {
    format!("sslrootcert={}", fixture(name))
}

/// The distinct values of a column of `pg_stat_ssl`, for the connections of a deployment that has just archived.
async fn tls_of(postgres: &Postgres, url: &str, column: &str) -> Vec<String> {
    let name = format!("n{}", rand::random::<u32>());
    let service = deploy(&format!("{url}&application_name={name}"), &[]).await;
    assert_archives(&service, &name).await;
    let sql = format!(
        "SELECT DISTINCT {column} FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) \
         WHERE application_name = '{name}' AND ssl IS NOT NULL"
    );
    postgres.rows(&sql).await
}

#[tokio::test]
async fn a_certificate_of_version_1_serves_unchecked_or_when_it_is_itself_trusted() {
    for version in ["TLSv1.2", "TLSv1.3"] {
        let postgres = start("v1", &format!("ssl_max_protocol_version = '{version}'"));
        for query in ["sslmode=prefer", "sslmode=allow", &trusting("v1.crt")] {
            let url = url(&postgres, "localhost", query);
            assert_eq!(
                tls_of(&postgres, &url, "version").await,
                [version],
                "{query}"
            );
        }
        assert_refused(
            &url(&postgres, "localhost", &trusting("root.crt")),
            "X.509 version 1",
        );
    }
}

#[tokio::test]
async fn a_self_signed_certificate_is_trusted_when_given_and_only_for_its_name_and_time() {
    let postgres = start("self", "");
    let identity = format!("sslcert={}&sslkey={}", fixture("v1.crt"), fixture("v1.key"));
    let trusted = url(
        &postgres,
        "localhost",
        &format!("{}&{identity}", trusting("self.crt")),
    );
    assert_eq!(
        tls_of(&postgres, &trusted, "client_dn").await,
        ["/CN=localhost"]
    );

    assert_refused(
        &url(&postgres, "misnamed", &trusting("self.crt")),
        "sslmode=verify-ca",
    );
    for query in ["sslrootcert=system", &trusting("root.crt")] {
        assert_refused(
            &url(&postgres, "localhost", query),
            "give that very certificate",
        );
    }
    let outdated = start("expired", "");
    assert_refused(
        &url(&outdated, "localhost", &trusting("expired.crt")),
        "Expired",
    );
}
