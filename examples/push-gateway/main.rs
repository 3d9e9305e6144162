//! Sends Meydan's notifications to phones and browsers through Firebase Cloud Messaging.
//!
//!     cargo run --example push-gateway -- register ayşe INSTALLATION_ID --language tr
//!     cargo run --example push-gateway -- run --credentials service-account.json
//!
//! It keeps no queue. What it cannot send now, it leaves unacknowledged, and Meydan offers that again
//! every 30 seconds for as long as it is true.

mod devices;
mod fcm;
mod message;
mod wording;

use std::convert::Infallible;
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Parser;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use meydan::v1::notification_service_client::NotificationServiceClient;
use meydan::v1::{
    AckNotificationsRequest, Notification, StreamNotificationsRequest, StreamNotificationsResponse,
};
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Endpoint;
use tonic::{Code, Request, Status, Streaming};

use self::devices::Devices;
use self::fcm::{Answer, Fcm};
use self::wording::Language;

/// Three missed heartbeats mean that the connection is dead.
const LONGEST_SILENCE: Duration = Duration::from_secs(45);
/// All are sent at once, so none waits here until it is stale.
const MOST_UNACKED: usize = 100;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[arg(long, global = true, default_value = "devices.db")]
    database: PathBuf,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Remember a player's device. In a real service, the app's backend does this at each sign-in
    Register {
        player: String,
        /// The app's Firebase installation ID, or else its registration token
        device: String,
        #[arg(long, default_value = "tr")]
        language: Language,
    },
    /// Send notifications until stopped
    Run(Settings),
}

#[derive(clap::Args)]
struct Settings {
    /// The JSON key of a Google service account that may send messages
    #[arg(long, value_name = "FILE")]
    credentials: PathBuf,
    #[arg(long, default_value = "https://fcm.googleapis.com")]
    fcm_url: String,
    #[arg(long, default_value = "127.0.0.1:50051")]
    target: String,
    /// A backend's token
    #[arg(long, env = "MEYDAN_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Arguments { command, database } = Arguments::parse();
    let devices = Devices::open(&database)?;
    match command {
        Command::Register {
            player,
            device,
            language,
        } => devices.register(&player, &device, language),
        Command::Run(settings) => run(&settings, &devices).await,
    }
}

async fn run(settings: &Settings, devices: &Devices) -> Result<()> {
    let fcm = Fcm::new(&settings.credentials, &settings.fcm_url).await?;
    loop {
        let Err(error) = consume(settings, devices, &fcm).await;
        let will_pass = |status: &Status| {
            use Code::*;
            matches!(
                status.code(),
                Unavailable | Unknown | Internal | Cancelled | DeadlineExceeded | ResourceExhausted
            )
        };
        if !error.downcast_ref().is_some_and(will_pass) {
            return Err(error);
        }
        eprintln!("reconnecting: {error}");
        // With jitter, so that many gateways do not come back at once.
        tokio::time::sleep(Duration::from_millis(rand::random_range(500..1500))).await;
    }
}

async fn consume(settings: &Settings, devices: &Devices, fcm: &Fcm) -> Result<Infallible> {
    let bearer = settings
        .token
        .as_ref()
        .map(|token| format!("Bearer {token}").parse());
    let bearer: Option<AsciiMetadataValue> = bearer.transpose().context("--token is no JWT")?;
    let authorize = move |mut call: Request<()>| {
        if let Some(bearer) = &bearer {
            call.metadata_mut().insert("authorization", bearer.clone());
        }
        Ok(call)
    };
    let endpoint = Endpoint::from_shared(format!("http://{}", settings.target))?;
    let channel = endpoint.timeout(Duration::from_secs(10)).connect_lazy();
    let mut meydan = NotificationServiceClient::with_interceptor(channel, authorize);
    let request = StreamNotificationsRequest::default().with_max_unacked(MOST_UNACKED as u32);
    let incoming = meydan.stream_notifications(request).await?.into_inner();
    let deliveries = notifications(incoming).map_ok(|each| deliver(each, devices, fcm));
    let mut deliveries = pin!(
        deliveries
            .try_buffer_unordered(MOST_UNACKED)
            .ready_chunks(MOST_UNACKED)
    );
    loop {
        let mut settled = Vec::new();
        for delivery in deliveries.next().await.context("the stream ended")? {
            settled.extend(delivery?);
        }
        let request = AckNotificationsRequest::default().with_ids(settled);
        meydan.ack_notifications(request).await?;
        devices.forget_old_deliveries()?;
    }
}

fn notifications(
    incoming: Streaming<StreamNotificationsResponse>,
) -> impl Stream<Item = Result<Notification>> {
    let messages = stream::try_unfold(incoming, async |mut incoming| {
        let message = tokio::time::timeout(LONGEST_SILENCE, incoming.message()).await;
        let message = message.unwrap_or(Ok(None))?;
        let message = message.ok_or(Status::unavailable("the stream fell silent"))?;
        anyhow::Ok(Some((
            stream::iter(message.notifications).map(Ok),
            incoming,
        )))
    });
    messages.try_flatten()
}

/// Gives the notification's id, unless one of the player's devices must be tried again.
async fn deliver(
    notification: Notification,
    devices: &Devices,
    fcm: &Fcm,
) -> Result<Option<String>> {
    let Notification { id, player_id, .. } = &notification;
    for device in devices.awaiting(player_id, id)? {
        if device.is_resting {
            continue;
        }
        match fcm
            .send(&message::for_device(&notification, &device)?)
            .await
        {
            Answer::Accepted => {
                devices.settle(&device, id)?;
                println!("sent {id} to {player_id:?}");
            }
            Answer::Unregistered => devices.remove(&device)?,
            Answer::Refused(cause) => {
                devices.settle(&device, id)?;
                eprintln!("FCM refused {id} for {player_id:?}: {cause}");
            }
            Answer::Later { least_wait, cause } => {
                let wait = devices.rest(&device, least_wait)?;
                eprintln!("{id} waits for {wait:.0?}: {cause}");
            }
            Answer::NoAccessToken(cause) => eprintln!("{id} waits for an access token: {cause}"),
            Answer::Misconfigured(cause) => bail!("FCM refuses these credentials: {cause}"),
        }
    }
    Ok(devices
        .awaiting(player_id, id)?
        .is_empty()
        .then(|| id.clone()))
}
