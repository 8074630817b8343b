//! `halfshade dis`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use halfshade::dis;

use crate::Outcome;
use crate::output::{self, Destination};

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

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    halfshade::read_bytes(reader)
}

impl Dis {
    pub fn run(self) -> Outcome {
        let style = match (self.style, self.raw_id) {
            (Style::SpirvDis, false) => dis::Style::SpirvDis,
            (Style::SpirvDis, true) => dis::Style::RawIds,
            (Style::Glslang, false) => dis::Style::Glslang,
            (Style::Glslang, true) => {
                return Err("--raw-id is for spirv-dis's style; glslang's always shows numbers".into());
            }
        };
        let name = self.file.display();
        let bytes = read(&self.file).map_err(|error| format!("cannot open input file: '{name}': {error}"))?;
        let text = dis::words_of(&bytes).and_then(|words| dis::disassemble(&words, style));
        let text = text.map_err(|damage| format!("'{name}' is damaged {damage}"))?;
        output::save(&[(Destination::of(&self.output), text.into())]).map(|()| 0)
    }
}
