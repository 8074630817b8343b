//! `halfshade dis`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use halfshade::dis;

use super::misuse;
use crate::output::{self, Destination};
use crate::{Outcome, input};

#[derive(Args)]
pub struct Dis {
    /// The module, or - for standard input
    file: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// How the text looks
    #[arg(long, value_enum, default_value_t = Style::SpirvDis)]
    style: Style,
    /// In spirv-dis's style, show ids as numbers and not as names
    #[arg(long)]
    raw_id: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// Assembly, which spirv-as reads back
    SpirvDis,
    /// The listing of glslang -H
    Glslang,
}

impl Dis {
    pub fn run(self) -> Outcome {
        let style = match (self.style, self.raw_id) {
            (Style::SpirvDis, false) => dis::Style::SpirvDis,
            (Style::SpirvDis, true) => dis::Style::RawIds,
            (Style::Glslang, false) => dis::Style::Glslang,
            (Style::Glslang, true) => {
                return misuse("--raw-id is for spirv-dis's style; glslang's always shows numbers");
            }
        };
        let (name, bytes) = input::read_bytes(&self.file)?;
        let text = dis::words_of(&bytes).and_then(|words| dis::disassemble(&words, style));
        let text = text.map_err(|damage| format!("cannot disassemble '{name}' {damage}"))?;
        output::save(&[(Destination::of(&self.output), text.into())], &[&self.file]).map(|()| 0)
    }
}
