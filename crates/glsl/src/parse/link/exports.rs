//! Leaves linking to a SPIR-V linker: functions with a body are exported, and those without one are imported.

use halfshade_ir::spv::{Capability, Decoration};
use halfshade_ir::{Annotation, Linkage, Operand};

use crate::parse::Parser;

impl Parser {
    pub(in crate::parse) fn export_functions(&mut self) {
        self.ir.require(Capability::Linkage);
        for id in self.functions.ids() {
            let function = *self.functions.get(id);
            if function.intrinsic.is_some() || (function.defined && Some(id) == self.functions.entry) {
                continue;
            }
            let linkage = if function.defined { Linkage::Export } else { Linkage::Import };
            let index = self.ir.function_index(function.value);
            if linkage == Linkage::Import {
                self.ir.code.clear();
                self.emit_parameters(id);
                self.ir.module.set_body(function.value, &self.ir.code);
            }
            self.ir.functions[index].linkage = Some(linkage);
            let name = self.ir.module.string(self.pp.interner.text(function.symbol));
            let operands = self.ir.add_list(&[Operand::inline(name), Operand::literal(linkage as u32)]);
            let annotation = Annotation { decoration: Decoration::LinkageAttributes, operands };
            self.ir.annotations.push((function.value, annotation));
        }
    }
}
