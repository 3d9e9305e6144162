//! A PostgreSQL URL, as libpq reads it. The driver knows only some of its parameters, and tries
//! several hosts with no limit on each, so it gets a configuration for one host at a time.

use std::net::IpAddr;

use anyhow::{Context, ensure};
use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::Host;

const EXAMPLE: &str = "it must read like postgres://user:password@host:5432/database";
const USUAL_PORT: u16 = 5432;

pub(super) struct Url<'a> {
    /// With their `@`. No error may quote them.
    credentials: &'a str,
    hosts: &'a str,
    database: &'a str,
    /// Those that have not been taken.
    parameters: Vec<&'a str>,
}

impl Url<'_> {
    pub fn split(text: &str) -> anyhow::Result<Url<'_>> {
        let (scheme, rest) = text.split_once("://").context(EXAMPLE)?;
        ensure!(matches!(scheme, "postgres" | "postgresql"), EXAMPLE);
        let is_in_query = |at: &usize| {
            let path = rest[..*at].split_once('/');
            path.is_some_and(|(_, path)| path.contains('?'))
        };
        let at_sign = rest.find('@').filter(|at| !is_in_query(at));
        let (credentials, rest) = rest.split_at(at_sign.map_or(0, |at| at + 1));
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (hosts, database) = place.split_once('/').unwrap_or((place, ""));
        Ok(Url {
            credentials,
            hosts,
            database,
            parameters: query.split('&').filter(|pair| !pair.is_empty()).collect(),
        })
    }

    /// Takes out a parameter that the driver must not see. The last of that name counts.
    pub fn take(&mut self, name: &str) -> anyhow::Result<Option<String>> {
        Ok(self.take_all(name)?.pop())
    }

    fn take_all(&mut self, name: &str) -> anyhow::Result<Vec<String>> {
        let prefix = format!("{name}=");
        let taken = self
            .parameters
            .extract_if(.., |pair| pair.starts_with(&prefix));
        taken.map(|pair| decode(&pair[prefix.len()..])).collect()
    }

    fn take_list(&mut self, name: &str) -> anyhow::Result<Vec<String>> {
        let lists = self.take_all(name)?;
        Ok(lists
            .iter()
            .flat_map(|list| list.split(','))
            .map(Into::into)
            .collect())
    }

    /// One for each host. There is at least one.
    pub fn into_configs(mut self) -> anyhow::Result<Vec<Config>> {
        let (written_hosts, written_ports) = self.hosts_and_ports()?;
        let addresses = self.take_list("hostaddr")?;
        let hosts = first_given([self.take_list("host")?, written_hosts, addresses.clone()]);
        let ports = first_given([self.take_list("port")?, written_ports]);
        ensure!(
            !hosts.is_empty() && !hosts.contains(&String::new()),
            EXAMPLE
        );
        ensure!(
            ports.len() <= 1 || ports.len() == hosts.len(),
            "it must have one port, or one for each host"
        );
        ensure!(
            addresses.is_empty() || addresses.len() == hosts.len(),
            "it must have one hostaddr for each host"
        );

        let shared = self.shared_config()?;
        let config_of = |(index, host): (usize, String)| {
            let mut config = shared.clone();
            let port = ports
                .get(index)
                .or(ports.first())
                .filter(|port| !port.is_empty());
            let port = port.map_or(Ok(USUAL_PORT), |port| port.parse());
            config
                .host(host)
                .port(port.context("a port is no number up to 65535")?);
            if let Some(address) = addresses.get(index) {
                config.hostaddr(address.parse().context("a hostaddr is no IP address")?);
            }
            Ok(config)
        };
        hosts.into_iter().enumerate().map(config_of).collect()
    }

    fn hosts_and_ports(&self) -> anyhow::Result<(Vec<String>, Vec<String>)> {
        let (mut hosts, mut ports) = (Vec::new(), Vec::new());
        for written in self.hosts.split_terminator(',') {
            let with_port = written.rsplit_once(':').filter(|_| !written.ends_with(']'));
            let (host, port) = with_port.unwrap_or((written, ""));
            hosts.push(decode(host.trim_matches(['[', ']']))?);
            ports.push(port.into());
        }
        Ok((hosts, ports))
    }

    fn shared_config(&self) -> anyhow::Result<Config> {
        // The driver takes any `@` for the end of the credentials.
        let rest = format!("{}?{}", self.database, self.parameters.join("&")).replace('@', "%40");
        let mut config: Config = format!("postgres://{}/{rest}", self.credentials).parse()?;
        if config.get_application_name().is_none() {
            config.application_name("meydan");
        }
        Ok(config)
    }
}

fn first_given<const N: usize>(lists: [Vec<String>; N]) -> Vec<String> {
    lists
        .into_iter()
        .find(|list| !list.is_empty())
        .unwrap_or_default()
}

fn decode(text: &str) -> anyhow::Result<String> {
    Ok(percent_decode_str(text)
        .decode_utf8()
        .context(EXAMPLE)?
        .into())
}

pub(super) fn is_unix_socket(config: &Config) -> bool {
    !matches!(config.get_hosts(), [Host::Tcp(_)]) && config.get_hostaddrs().is_empty()
}

pub(super) fn is_on_this_machine(config: &Config) -> bool {
    let is_loopback = |address: IpAddr| address.to_canonical().is_loopback();
    match (config.get_hostaddrs(), config.get_hosts()) {
        ([address], _) => is_loopback(*address),
        (_, [Host::Tcp(name)]) => {
            name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(is_loopback)
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn configs(url: &str) -> Vec<Config> {
        Url::split(url).unwrap().into_configs().unwrap()
    }

    #[test]
    fn hosts_and_ports_are_those_that_libpq_would_try() {
        let tcp = |host: &str, port| (Host::Tcp(host.into()), port);
        let socket = |port| (Host::Unix("/run/pg".into()), port);
        for (url, expected) in [
            ("postgres://h", vec![tcp("h", 5432)]),
            ("postgres://h/d?port=1", vec![tcp("h", 1)]),
            ("postgres://h:2/d?port=1&host=g", vec![tcp("g", 1)]),
            (
                "postgres://[::1],[::2]:2/d",
                vec![tcp("::1", 5432), tcp("::2", 2)],
            ),
            (
                "postgres:///d?host=a,b&port=1",
                vec![tcp("a", 1), tcp("b", 1)],
            ),
            (
                "postgres:///d?host=a&port=1&host=b&port=2",
                vec![tcp("a", 1), tcp("b", 2)],
            ),
            (
                "postgres:///d?hostaddr=10.0.0.1",
                vec![tcp("10.0.0.1", 5432)],
            ),
            ("postgres://%2Frun%2Fpg:1/d", vec![socket(1)]),
            ("postgres://u@/d?host=/run/pg", vec![socket(5432)]),
        ] {
            let place = |config: &Config| (config.get_hosts()[0].clone(), config.get_ports()[0]);
            assert_eq!(
                Vec::from_iter(configs(url).iter().map(place)),
                expected,
                "{url}"
            );
        }
    }

    #[test]
    fn credentials_and_parameters_are_not_taken_for_each_other() {
        let mut url = Url::split("postgres://u:?sslmode=x@h/d?sslmode=a&sslmode=b").unwrap();
        assert_eq!(url.take("sslmode").unwrap().as_deref(), Some("b"));
        assert_eq!(
            url.into_configs().unwrap()[0].get_password(),
            Some(&b"?sslmode=x"[..])
        );
        assert_eq!(
            configs("postgres://h/d?user=me@site")[0].get_user(),
            Some("me@site")
        );
    }
}
