//! Calls of the Lua scripts in `lua/`.

use redis::{Arg, Cmd, RedisWrite};

use super::record::Input;

/// A call of `lua/NAME.lua` with those fields as its `input`. It may use files of `lua/include/`.
macro_rules! script {
    ($name:literal $(using $($include:literal),+)? { $($fields:tt)* }) => {{
        use std::sync::LazyLock;
        use $crate::store::redis::script::{Script, Source};

        static SOURCE: LazyLock<Source> = LazyLock::new(|| {
            let includes = [$($(include_str!(concat!("lua/include/", $include, ".lua"))),+)?];
            Source::new(include_str!(concat!("lua/", $name, ".lua")), &includes)
        });
        Script {
            name: $name,
            source: &SOURCE,
            input: $crate::store::redis::record::record! { $($fields)* },
            positional: Vec::new(),
        }
    }};
}
pub(super) use script;

pub(super) struct Script {
    /// Also its name in metrics.
    pub name: &'static str,
    pub source: &'static Source,
    pub input: Input,
    /// Lists of further arguments, each sent after its length.
    pub positional: Vec<Cmd>,
}

impl Script {
    /// It decides the shard.
    pub fn first_key(&self) -> &str {
        &self.input.keys[0]
    }

    /// Sending the source loads it on just the node that lacks it, which `SCRIPT LOAD` cannot do
    /// on a Cluster with another node down.
    pub fn command(&self, with_source: bool) -> Cmd {
        let (keys, record) = (&self.input.keys, self.input.bytes());
        let lists = self.positional.len();
        let mut command =
            Cmd::with_capacity(keys.len() + 4 + 20 * lists, 2 * record.len() + 1024 * lists);
        if with_source {
            command.arg("EVAL").arg(&self.source.text);
        } else {
            command.arg("EVALSHA").arg(&self.source.hash);
        }
        command.arg(keys.len());
        for key in keys {
            command.arg(&**key);
        }
        command.arg(record);
        for list in &self.positional {
            command.arg(list.args_iter().len());
            for argument in list.args_iter() {
                if let Arg::Simple(bytes) = argument {
                    command.write_arg(bytes);
                }
            }
        }
        command
    }
}

pub(super) struct Source {
    text: String,
    hash: String,
}

impl Source {
    /// The file's first line must stay first, to declare its flags.
    pub fn new(file: &str, includes: &[&str]) -> Source {
        let (flags, body) = file.split_once('\n').expect("a line of flags");
        let prelude = include_str!("lua/include/prelude.lua");
        let checks = match cfg!(test) {
            true => include_str!("lua/include/declared_keys_only.lua"),
            false => "",
        };
        let text = [flags, checks, prelude, &includes.concat(), body].join("\n");
        let hash = redis::Script::new(&text).get_hash().into();
        Source { text, hash }
    }
}
