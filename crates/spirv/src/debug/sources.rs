//! The files of a compilation with their text, and its settings.

use halfshade_ir::SpirvVersion;
use halfshade_ir::debug::{DebugInfo, Tables};
use halfshade_ir::spv::Op;

use super::{Info, is_non_semantic};
use crate::context::{CHARACTERS, Context, Section};

/// The operands Version and DWARF Version of a compilation unit.
const VERSIONS: [u32; 2] = [1, 4];

/// Cuts a text into strings that SPIR-V can hold: at least one, and after a line where possible.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        if text.len() <= CHARACTERS.1 {
            return Some(text);
        }
        let most = (0..=CHARACTERS.1).rfind(|&at| text.is_char_boundary(at))?;
        let (piece, after) = text.split_at(text[..most].rfind('\n').map_or(most, |at| at + 1));
        rest = Some(after);
        Some(piece)
    })
}

impl Context<'_> {
    /// An `OpString` for each file, and an `OpSource` for each that has text.
    pub(super) fn write_sources(&mut self, tables: &Tables) {
        self.b.debug.files = tables.files.iter().map(|file| self.string(&file.name)).collect();
        let (language, version) = self.module.source_language;
        for (index, file) in tables.files.iter().enumerate() {
            let head = [language, version, self.b.debug.files[index]];
            for (number, piece) in file.text.iter().flat_map(|text| pieces(text)).enumerate() {
                let (op, head) = if number == 0 { (Op::Source, &head[..]) } else { (Op::SourceContinued, &[][..]) };
                self.put_text(Section::Sources, op, head, piece);
            }
        }
    }

    /// Whether the debug information has brought the module's `OpSource`.
    pub fn has_source(&self) -> bool {
        self.debug.is_some_and(|tables| !is_non_semantic(tables))
    }

    /// A `DebugSource` for each file, and the compilation unit.
    pub(super) fn describe_unit(&mut self, tables: &Tables) {
        for file in &tables.files {
            let text = file.text.iter().filter(|_| tables.level == DebugInfo::NonSemanticWithSource);
            let mut operands = vec![self.string(&file.name)];
            operands.extend(text.flat_map(|text| pieces(text)).map(|piece| self.new_string(piece)));
            let (head, rest) = operands.split_at(operands.len().min(2));
            let source = self.describe(Info::Source, head);
            self.b.debug.files.push(source);
            for &piece in rest {
                self.describe(Info::SourceContinued, &[piece]);
            }
        }
        let [version, dwarf] = VERSIONS.map(|version| self.number(version));
        let operands = [version, dwarf, self.b.debug.files[0], self.number(self.module.source_language.0)];
        self.b.debug.unit = self.describe(Info::CompilationUnit, &operands);
    }

    /// `OpModuleProcessed`, which must follow every name.
    pub fn write_settings(&mut self, tables: &Tables) {
        if !self.before(SpirvVersion::V1_1) {
            for setting in &tables.settings {
                self.put_text(Section::Names, Op::ModuleProcessed, &[], setting);
            }
        }
    }
}
