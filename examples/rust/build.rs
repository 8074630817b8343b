//! Compiles every variant of the shaders into `shaders.rs`.

fn main() -> Result<(), halfshade_build::Failure> {
    halfshade_build::cargo("../shaders.toml").map(drop)
}
