//! Writes an IR module as HLSL 2021, for shader models 6.0 to 6.6.
//!
//! `analysis` decides what is written and in which form, `table` says how HLSL spells each operation, and `print`
//! makes the text. Types, constants and helper functions are declared on first use.

mod analysis;
mod message;
mod names;
mod options;
mod print;
mod reserved;
mod table;

use halfshade_ir::Module;

use analysis::{MAX_ENTRY_POINTS, Plan, Reach, Resources};
pub use message::Message;
pub use options::{Binding, Options, Register, RegisterClass, ShaderModel, Slot};
use print::{Buffers, Printer};

/// Writes one module after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Writer {
    reach: Reach,
    resources: Resources,
    plan: Plan,
    buffers: Buffers,
}

impl Writer {
    /// Replaces the contents of `text` by the module's, and returns the lowest shader model that it needs.
    pub fn write(&mut self, module: &Module, options: &Options, text: &mut String) -> Result<ShaderModel, Message> {
        text.clear();
        if module.entry_points.len() > MAX_ENTRY_POINTS {
            let text =
                format!("the shader has more entry points than the limit of {MAX_ENTRY_POINTS} for one HLSL file");
            return Err(Message { hint: Some("choose one entry point".into()), ..Message::new(None, text) });
        }
        self.reach.run(module);
        self.resources.run(module, &self.reach, options)?;
        self.plan.reset(module);
        Printer::new(module, options, &self.reach, &self.resources, &mut self.plan, &mut self.buffers).module(text)
    }

    /// The register of each resource of the last module.
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'_>> {
        let Buffers { names, registers, .. } = &self.buffers;
        registers.iter().map(|&(name, slot, class, register)| Binding { name: names.text(name), slot, class, register })
    }

    /// The warnings about the last module.
    pub fn warnings(&self) -> &[Message] {
        &self.resources.warnings
    }
}
