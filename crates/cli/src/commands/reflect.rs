//! `halfshade reflect`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use halfshade::Compiler;
use halfshade::reflect::Reflection;
use serde::Serialize;

use crate::shader::{Shader, show};
use crate::{Outcome, output};

/// Rises only if a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

#[derive(Args)]
pub struct Reflect {
    /// The shader, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    shader: Shader,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(flatten)]
    reflection: &'a Reflection,
}

impl Reflect {
    pub fn run(self, compiler: &mut Compiler) -> Outcome {
        let (options, mut includer) = self.shader.settings();
        let file = self.shader.read(&self.file)?;
        let result = compiler.reflect(self.shader.input(&file, &mut includer), &options);
        show(result.as_ref().map_or_else(|error| error.diagnostics(), |made| made.warnings()), &file.name);
        let Ok(made) = result else { return Ok(1) };
        let document = Document { version: FORMAT_VERSION, reflection: made.reflection() };
        output::print_with(|stream| {
            let mut stream = BufWriter::new(stream);
            serde_json::to_writer_pretty(&mut stream, &document)?;
            stream.write_all(b"\n").and_then(|()| stream.flush())
        })
        .map(|()| 0)
    }
}
