//! Compiling to HLSL: its settings, its result, and the source lines of its errors.

use halfshade_hlsl::{Binding, Message, Register, RegisterClass, ShaderModel, Slot, Writer};
use halfshade_ir::Module;

use super::{Compiler, Goal, Output};
use crate::diagnostic::MAX_EXCERPT;
use crate::{DebugInfo, Diagnostic, Error, ErrorKind, Input, Location, Options, Severity};

/// A shader as HLSL.
#[derive(Default)]
pub struct Hlsl {
    text: String,
    shader_model: ShaderModel,
    writer: Writer,
    /// The error of the last run, or else its warnings.
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Output<'a, Hlsl> {
    /// The HLSL.
    pub fn text(&self) -> &'a str {
        &self.product.text
    }

    /// The lowest shader model that the text needs.
    pub fn shader_model(&self) -> ShaderModel {
        self.product.shader_model
    }

    /// The register of each resource that the shader uses.
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'a>> + use<'a> {
        self.product.writer.bindings()
    }
}

impl Options {
    /// Sets the highest shader model that HLSL may need. By default it may need any up to 6.6.
    pub fn shader_model(&mut self, model: ShaderModel) -> &mut Options {
        self.hlsl.shader_model = Some(model);
        self
    }

    /// Gives a resource a register of HLSL, in place of the one that its set and binding stand for. With a `class`,
    /// this applies only to a register of that class, as to one half of a combined image sampler.
    pub fn register(&mut self, slot: Slot, class: Option<RegisterClass>, register: Register) -> &mut Options {
        self.hlsl.registers.insert((slot, class), register);
        self
    }
}

impl Compiler {
    /// Compiles a compute, vertex or fragment shader to HLSL.
    ///
    /// ```
    /// use halfshade::hlsl::{Register, ShaderModel, Slot};
    /// use halfshade::{Compiler, Input, Options};
    ///
    /// let text = "#version 450\nlayout(set = 1, binding = 2) buffer Data { float x; };\nvoid main() { x = 1; }";
    /// let mut options = Options::new();
    /// options.register(Slot::Binding { set: 1, binding: 2 }, None, Register { space: 0, index: 7 });
    /// let mut compiler = Compiler::new();
    /// let output = compiler.compile_hlsl(Input::new("one.comp", text), &options)?;
    /// assert!(output.text().contains("RWByteAddressBuffer x : register(u7, space0);"));
    /// assert_eq!(output.shader_model(), ShaderModel::V6_0);
    /// # Ok::<(), halfshade::Error>(())
    /// ```
    pub fn compile_hlsl(&mut self, mut input: Input, options: &Options) -> Result<Output<'_, Hlsl>, Error> {
        let mut stage = self.run(Goal::Hlsl, input.reborrow(), options)?;
        // Positions cost time, so only a shader that has something to report is compiled with them.
        if !self.hlsl.diagnostics.is_empty() && options.glsl.debug_info == DebugInfo::None {
            stage = self.run(Goal::Hlsl, input, options.clone().debug_info(DebugInfo::Lines))?;
        }
        self.warnings.append(&mut self.hlsl.diagnostics);
        if Diagnostic::count_errors(&self.warnings) > 0 {
            return Err(Error { kind: ErrorKind::Source, diagnostics: std::mem::take(&mut self.warnings) });
        }
        Ok(self.output(&self.hlsl, stage))
    }
}

impl Hlsl {
    pub(super) fn write(&mut self, module: &Module, options: &Options) {
        self.diagnostics.clear();
        match self.writer.write(module, &options.hlsl, &mut self.text) {
            Ok(model) => {
                self.shader_model = model;
                let warnings = self.writer.warnings().iter().map(|one| placed(module, one, Severity::Warning));
                self.diagnostics.extend(warnings.filter_map(|one| one.under(options.warnings)));
            }
            Err(error) => self.diagnostics.push(placed(module, &error, Severity::Error)),
        }
    }
}

fn placed(module: &Module, message: &Message, severity: Severity) -> Diagnostic {
    let location = message.position.filter(|position| position.line > 0).and_then(|position| {
        let file = module.debug.as_ref()?.files.get(position.file as usize)?;
        let line = file.text.as_ref().and_then(|text| text.lines().nth(position.line as usize - 1));
        let excerpt = line.filter(|line| line.len() <= MAX_EXCERPT).map(String::from);
        Some(Location {
            file: file.name.clone(),
            line: position.line,
            column: position.column.max(1),
            length: 1,
            excerpt,
        })
    });
    Diagnostic { severity, message: message.text.clone(), hint: message.hint.clone(), location, notes: Vec::new() }
}
