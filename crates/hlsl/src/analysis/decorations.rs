//! The decorations of a variable or a member that HLSL has a use for.

use halfshade_ir::spv::{BuiltIn, Decoration};
use halfshade_ir::{Annotation, Member, Module};

#[derive(Clone, Copy, Default)]
pub struct Decorations {
    pub set: u32,
    pub binding: Option<u32>,
    pub location: Option<u32>,
    pub component: u32,
    pub index: u32,
    pub builtin: Option<BuiltIn>,
    pub flat: bool,
    pub no_perspective: bool,
    pub centroid: bool,
    pub sample: bool,
    pub invariant: bool,
    pub read_only: bool,
    pub coherent: bool,
    /// One that changes the meaning of a stage input or output, and that HLSL lacks.
    pub foreign: Option<Decoration>,
}

impl Decorations {
    pub fn add(&mut self, module: &Module, annotation: Annotation) {
        let word = module.list(annotation.operands).first().and_then(|&operand| module.literal_word(operand));
        match annotation.decoration {
            Decoration::DescriptorSet => self.set = word.unwrap_or(0),
            Decoration::Binding => self.binding = word,
            Decoration::Location => self.location = word,
            Decoration::Index => self.index = word.unwrap_or(0),
            Decoration::BuiltIn => self.builtin = word.map(|word| BuiltIn(word as u16)),
            Decoration::Flat => self.flat = true,
            Decoration::NoPerspective => self.no_perspective = true,
            Decoration::Centroid => self.centroid = true,
            Decoration::Sample => self.sample = true,
            Decoration::Invariant => self.invariant = true,
            Decoration::NonWritable => self.read_only = true,
            Decoration::Coherent | Decoration::Volatile => self.coherent = true,
            Decoration::Component => self.component = word.unwrap_or(0),
            Decoration::Offset
            | Decoration::PerVertexKHR
            | Decoration::ExplicitInterpAMD
            | Decoration::PerPrimitiveEXT
            | Decoration::PerViewNV => self.foreign = Some(annotation.decoration),
            _ => {}
        }
    }

    /// Those of a member of a variable that has these. A location is not inherited.
    pub fn of_member(self, module: &Module, member: &Member) -> Decorations {
        let mut own = Decorations { location: None, ..self };
        module.types.annotations(member).iter().for_each(|&annotation| own.add(module, annotation));
        own
    }
}
