//! The qualifiers in front of a declaration (GLSL 4.60 §4.3 to §4.11).

use halfshade_ir::spv::{Decoration, StorageClass};
use halfshade_ir::{Annotation, List};

use super::{Parse, Parser, Precision, TokenId, Word};
use crate::extension::Ext;
use crate::table::gate::Gate;
use crate::table::keyword::Keyword;
use crate::table::layout::Places;
use crate::token::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    None,
    In,
    Out,
    InOut,
    Uniform,
    Buffer,
    Shared,
    ResourceHeap,
    SamplerHeap,
    /// The storage of an extension, such as a ray payload.
    Other(StorageClass),
}

impl Storage {
    pub fn name(self) -> &'static str {
        match self {
            Storage::None => "unqualified",
            Storage::In => "in",
            Storage::Out => "out",
            Storage::InOut => "inout",
            Storage::Uniform => "uniform",
            Storage::Buffer => "buffer",
            Storage::Shared => "shared",
            Storage::ResourceHeap => "resourceheap",
            Storage::SamplerHeap => "samplerheap",
            Storage::Other(StorageClass::RayPayloadKHR) => "rayPayloadEXT",
            Storage::Other(StorageClass::IncomingRayPayloadKHR) => "rayPayloadInEXT",
            Storage::Other(StorageClass::HitAttributeKHR) => "hitAttributeEXT",
            Storage::Other(StorageClass::CallableDataKHR) => "callableDataEXT",
            Storage::Other(StorageClass::IncomingCallableDataKHR) => "callableDataInEXT",
            Storage::Other(class) => class.grammar_name().unwrap_or("spirv_storage_class"),
        }
    }

    pub fn is_heap(self) -> bool {
        matches!(self, Storage::ResourceHeap | Storage::SamplerHeap)
    }

    pub fn is_stage_io(self) -> bool {
        matches!(self, Storage::In | Storage::Out)
    }

    /// The class of a global variable, unless its type or a layout qualifier says otherwise.
    pub fn class(self) -> StorageClass {
        match self {
            Storage::None | Storage::InOut => StorageClass::Private,
            Storage::In => StorageClass::Input,
            Storage::Out => StorageClass::Output,
            Storage::Uniform => StorageClass::Uniform,
            Storage::Buffer => StorageClass::StorageBuffer,
            Storage::Shared => StorageClass::Workgroup,
            Storage::ResourceHeap | Storage::SamplerHeap => StorageClass::UniformConstant,
            Storage::Other(class) => class,
        }
    }
}

bitflags::bitflags! {
    /// The qualifiers that are present or absent.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u32 {
        const CONST = 1;
        const PRECISE = 1 << 1;
        const INVARIANT = 1 << 2;
        const NON_UNIFORM = 1 << 3;

        const SMOOTH = 1 << 4;
        const FLAT = 1 << 5;
        const NO_PERSPECTIVE = 1 << 6;
        const EXPLICIT_INTERPOLATION = 1 << 7;
        const PER_VERTEX = 1 << 8;
        const INTERPOLATION = 0b1_1111 << 4;

        const CENTROID = 1 << 9;
        const SAMPLE = 1 << 10;
        const PATCH = 1 << 11;
        const AUXILIARY = 0b111 << 9;
        const PER_PRIMITIVE = 1 << 12;
        const PER_VIEW = 1 << 13;
        const PER_TASK = 1 << 14;
        /// The marks that only stage inputs and outputs have.
        const STAGE_IO = 0b111_1111_1111 << 4;

        const COHERENT = 1 << 15;
        const DEVICE_COHERENT = 1 << 16;
        const QUEUE_FAMILY_COHERENT = 1 << 17;
        const WORKGROUP_COHERENT = 1 << 18;
        const SUBGROUP_COHERENT = 1 << 19;
        const SHADER_CALL_COHERENT = 1 << 20;
        const ANY_COHERENT = 0b11_1111 << 15;
        const NON_PRIVATE = 1 << 21;
        const VOLATILE = 1 << 22;
        const RESTRICT = 1 << 23;
        const READ_ONLY = 1 << 24;
        const WRITE_ONLY = 1 << 25;
        const NONTEMPORAL = 1 << 26;
        const MEMORY = 0b1111_1111_1111 << 15;

        const BY_REFERENCE = 1 << 27;
        const LITERAL = 1 << 28;
    }
}

const DECORATIONS: [(Marks, Decoration); 16] = [
    (Marks::INVARIANT, Decoration::Invariant),
    (Marks::FLAT, Decoration::Flat),
    (Marks::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Marks::EXPLICIT_INTERPOLATION, Decoration::ExplicitInterpAMD),
    (Marks::PER_VERTEX, Decoration::PerVertexKHR),
    (Marks::CENTROID, Decoration::Centroid),
    (Marks::SAMPLE, Decoration::Sample),
    (Marks::PATCH, Decoration::Patch),
    (Marks::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (Marks::PER_VIEW, Decoration::PerViewNV),
    (Marks::PER_TASK, Decoration::PerTaskNV),
    (Marks::ANY_COHERENT.union(Marks::VOLATILE), Decoration::Coherent),
    (Marks::VOLATILE, Decoration::Volatile),
    (Marks::RESTRICT, Decoration::Restrict),
    (Marks::READ_ONLY, Decoration::NonWritable),
    (Marks::WRITE_ONLY, Decoration::NonReadable),
];

impl Marks {
    /// Under the Vulkan memory model, each access says what `Coherent` and `Volatile` say otherwise.
    pub fn decorations(mut self, vulkan_memory_model: bool) -> impl Iterator<Item = Decoration> {
        if vulkan_memory_model {
            self -= Marks::ANY_COHERENT | Marks::VOLATILE;
        }
        let rows = if self.is_empty() { &[][..] } else { &DECORATIONS };
        rows.iter().filter(move |row| self.intersects(row.0)).map(|row| row.1)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub storage: Storage,
    pub marks: Marks,
    pub precision: Precision,
    /// Its run of the parser's layout items.
    pub layout: List,
    /// Its run of the interface's extra annotations, from `spirv_decorate`.
    pub annotations: List,
    /// The instruction that a function stands for, from `spirv_instruction`.
    pub intrinsic: Option<super::Intrinsic>,
}

impl Qualifiers {
    pub fn of(storage: Storage, marks: Marks) -> Qualifiers {
        Qualifiers { storage, marks, ..Qualifiers::default() }
    }

    /// Whether there is any but a precision qualifier.
    pub fn has_more_than_precision(&self) -> bool {
        self.storage != Storage::None || !self.marks.is_empty() || self.layout.len > 0
    }

    pub fn place(&self) -> Places {
        match self.storage {
            Storage::In => Places::IN,
            Storage::Out => Places::OUT,
            Storage::Uniform => Places::UNIFORM,
            Storage::Buffer => Places::BUFFER,
            Storage::Shared => Places::SHARED,
            Storage::None if self.marks.contains(Marks::CONST) => Places::CONST,
            _ => Places::OTHER,
        }
    }
}

const ANY_ORDER: Gate = Gate::since(420, 310).or(&[Ext::ARB_shading_language_420pack]);

impl Keyword {
    pub fn is_qualifier(self) -> bool {
        matches!(self, Keyword::Storage(_) | Keyword::Mark(_) | Keyword::Precision(_) | Keyword::Qualifier(_))
    }
}

impl Parser {
    /// Reads any number of qualifiers.
    #[inline]
    pub(super) fn qualifiers(&mut self) -> Parse<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        let mut last_rank = 0;
        while self.peek() == Kind::Identifier
            && let Word::Keyword(row) = self.word(self.position)
            && row.keyword.is_qualifier()
        {
            let token = self.advance();
            self.require_name(row.gate, token);
            let rank = self.qualifier(row.keyword, token, &mut qualifiers)?;
            if rank < last_rank && rank != 0 {
                self.require(&ANY_ORDER, token, "this order of qualifiers");
            }
            last_rank = last_rank.max(rank);
        }
        Ok(qualifiers)
    }

    /// Adds one qualifier, and returns its rank in the order that old versions ask for, or 0.
    fn qualifier(&mut self, keyword: Keyword, token: TokenId, qualifiers: &mut Qualifiers) -> Parse<u8> {
        Ok(match keyword {
            Keyword::Storage(storage) => {
                qualifiers.storage = match (qualifiers.storage, storage) {
                    (Storage::None, _) => storage,
                    (Storage::In, Storage::Out) | (Storage::Out, Storage::In) => Storage::InOut,
                    (first, _) => {
                        self.error_about(
                            token,
                            format!("cannot follow `{}`: a declaration has one storage qualifier", first.name()),
                        );
                        first
                    }
                };
                5
            }
            Keyword::Mark(mark) => {
                let groups = [Marks::INTERPOLATION, Marks::AUXILIARY, Marks::ANY_COHERENT];
                let group = groups.into_iter().find(|group| group.contains(mark)).unwrap_or(mark);
                if qualifiers.marks.intersects(group) {
                    self.error_about(token, "repeats or contradicts an earlier qualifier");
                }
                qualifiers.marks |= mark;
                self.uses_precise |= mark == Marks::PRECISE;
                let order = [Marks::PRECISE, Marks::INVARIANT, Marks::INTERPOLATION, Marks::AUXILIARY, Marks::CONST];
                order.iter().position(|&rank| rank == group).map_or(0, |rank| rank as u8 + 1)
            }
            Keyword::Precision(precision) => {
                self.ensure(
                    qualifiers.precision == Precision::None,
                    token,
                    "a declaration has one precision qualifier",
                );
                qualifiers.precision = precision;
                6
            }
            Keyword::Qualifier(parse) => parse(self, qualifiers).map(|()| 0)?,
            _ => 0,
        })
    }

    /// Calls `apply` with each decoration that the qualifiers give to a variable or a member.
    pub(super) fn each_annotation(&mut self, qualifiers: &Qualifiers, mut apply: impl FnMut(&mut Parser, Annotation)) {
        for decoration in qualifiers.marks.decorations(self.ir.vulkan_memory_model) {
            apply(self, Annotation { decoration, operands: List::default() });
        }
        for index in qualifiers.layout.range() {
            let item = self.layout_items[index];
            if let crate::table::layout::Effect::Decorate(decoration) = item.row.effect
                && self.layout_item(qualifiers, item.row.effect).is_some_and(|last| last.token == item.token)
            {
                let annotation = self.ir.annotation(decoration, item.value.as_slice());
                apply(self, annotation);
            }
        }
        for index in qualifiers.annotations.range() {
            apply(self, self.interface.extra_annotations[index]);
        }
    }
}
