use super::{Client, Postgres, Redis, Replica, until};

#[derive(Clone, Copy, PartialEq)]
pub enum Store {
    File,
    Redis,
}

/// Two replicas on a Redis, or one with its games in a file.
pub struct Deployment {
    pub replicas: Vec<Replica>,
    pub redis: Option<Redis>,
    /// A client of the first replica, and one of the last.
    pub a: Client,
    pub b: Client,
}

impl Deployment {
    pub async fn start(store: Store, flags: &[&str]) -> Deployment {
        match store {
            Store::File => Deployment::of(vec![Replica::start(flags).await], None),
            Store::Redis => Deployment::on(Redis::start(), flags).await,
        }
    }

    pub async fn archiving(store: Store, postgres: &Postgres, flags: &[&str]) -> Deployment {
        Deployment::start(
            store,
            &[&["--archive-url", &postgres.url()], flags].concat(),
        )
        .await
    }

    pub async fn on(redis: Redis, flags: &[&str]) -> Deployment {
        let url = redis.url();
        let mut deployment = Deployment::pair(&[&["--redis-url", &url], flags].concat()).await;
        deployment.redis = Some(redis);
        deployment
    }

    pub async fn pair(flags: &[&str]) -> Deployment {
        let (first, second) = tokio::join!(Replica::start(flags), Replica::start(flags));
        Deployment::of(vec![first, second], None)
    }

    fn of(replicas: Vec<Replica>, redis: Option<Redis>) -> Deployment {
        Deployment {
            a: replicas[0].client(),
            b: replicas[replicas.len() - 1].client(),
            replicas,
            redis,
        }
    }

    pub fn redis(&self) -> &Redis {
        self.redis.as_ref().unwrap()
    }

    pub async fn until_no_game_is_in_redis(&self) {
        let is_empty = async || self.redis().keys("*}:game:*").is_empty();
        until("every game has left Redis", is_empty).await;
    }

    pub fn either(&self, turn: usize) -> &Client {
        [&self.a, &self.b][turn % 2]
    }
}
