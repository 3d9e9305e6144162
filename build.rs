//! Generates the protobuf and gRPC code, with no system `protoc`.

#[cfg(feature = "client")]
#[path = "build/generate.rs"]
mod generate;
#[cfg(feature = "client")]
#[path = "build/setters.rs"]
mod setters;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    #[cfg(feature = "client")]
    generate::all()?;
    Ok(())
}
