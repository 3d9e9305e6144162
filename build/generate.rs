use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use protox::Compiler;
use protox::prost_reflect::prost::Message;
use tonic_prost_build::{Config, configure};

use crate::setters;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SERVICES: [&str; 7] = [
    "game_service",
    "result_service",
    "analysis_service",
    "arbiter_service",
    "operator_service",
    "notification_service",
    "error",
];

/// The methods whose responses the server makes from encoded parts, with their types in `codec::api`.
const STREAMS: [(&str, &str); 3] = [
    ("WatchGame", "Frame"),
    ("PlayGame", "PlayFrame"),
    ("FollowGames", "ListFrame"),
];
/// These all have the type `ChangeReply`.
const CHANGES: [&str; 11] = [
    "ThrowSticks",
    "MakeMove",
    "Resign",
    "OfferDraw",
    "AnswerDraw",
    "AbortGame",
    "PauseGame",
    "ResumeGame",
    "AdjustClock",
    "ReplaceSeat",
    "Adjudicate",
];

pub fn all() -> Result<()> {
    let mut contract = Compiler::new(["proto"])?;
    contract.include_imports(true).include_source_info(true);
    contract.open_files(SERVICES.map(|name| format!("meydan/v1/{name}.proto")))?;

    client(&contract)?;
    if cfg!(feature = "server") {
        server(&contract)?;
        stored_records()?;
    }
    Ok(())
}

/// `meydan::v1`.
fn client(contract: &Compiler) -> Result<()> {
    let out = out_dir("v1")?;
    configure()
        .build_server(false)
        .btree_map(".")
        .out_dir(&out)
        .type_attribute(".", "#[non_exhaustive]")
        .compile_fds(contract.file_descriptor_set())?;

    let path = out.join("meydan.v1.rs");
    let messages = without_fragile_derives(&fs::read_to_string(&path)?);
    let setters = setters::generate(&contract.descriptor_pool());
    Ok(fs::write(path, messages + &setters)?)
}

/// prost derives `Copy`, `Eq` and `Hash` wherever the fields allow, so a new field could take them
/// away from a program that relies on them.
fn without_fragile_derives(code: &str) -> String {
    let trim = |line: &str| {
        let derives_message =
            line.ends_with("::prost::Message)]") || line.ends_with("::prost::Oneof)]");
        if derives_message {
            line.replace("Copy, ", "").replace("Eq, Hash, ", "") + "\n"
        } else {
            format!("{line}\n")
        }
    };
    code.lines().map(trim).collect()
}

/// The server's half is generated apart, to stay private and to send each move to all of its
/// watchers as the same bytes.
fn server(contract: &Compiler) -> Result<()> {
    let out = out_dir("server")?;
    fs::write(
        out.join("descriptors.bin"),
        contract.encode_file_descriptor_set(),
    )?;
    let mut builder = configure()
        .build_client(false)
        .out_dir(out)
        .extern_path(".meydan.v1", "crate::v1")
        .codec_path("crate::grpc::wire::Codec");
    let changes = CHANGES.map(|method| (method, "ChangeReply"));
    for (method, response) in STREAMS.into_iter().chain(changes) {
        let message = format!(".meydan.v1.{method}Response");
        builder = builder.extern_path(message, format!("crate::codec::api::{response}"));
    }
    Ok(builder.compile_fds(contract.file_descriptor_set())?)
}

/// `records.proto`, and the `stored.proto` in each game's folder.
fn stored_records() -> Result<()> {
    let mut files = vec![PathBuf::from("src/codec/stored/records.proto")];
    for entry in fs::read_dir("src/games")? {
        let folder = entry?.path();
        files.extend(folder.is_dir().then(|| folder.join("stored.proto")));
    }
    files.sort();
    // A new folder comes with a new line in the list of games.
    println!("cargo::rerun-if-changed=src/games/mod.rs");
    for file in &files {
        println!("cargo::rerun-if-changed={}", file.display());
    }

    let records = protox::compile(files, ["src"])?;
    let out = out_dir("stored")?;
    fs::write(out.join("descriptors.bin"), records.encode_to_vec())?;
    Ok(Config::new()
        .btree_map(["."])
        .enable_type_names()
        .out_dir(out)
        .compile_fds(records)?)
}

fn out_dir(name: &str) -> Result<PathBuf> {
    let dir = PathBuf::from(env::var("OUT_DIR")?).join(name);
    fs::create_dir_all(&dir)?;
    Ok(dir)
}
