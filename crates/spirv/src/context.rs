//! The state of one run of the writer: ids, sections, and how an instruction gets into a section.

use halfshade_ir::debug::Tables;
use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Module, Operand, OperandKind, Scalar, SpirvVersion, Value};

use crate::Options;
use crate::control::Flow;
use crate::debug::Described;
use crate::needs::Needs;
use crate::types::{Form, TypeIds};

/// A SPIR-V id. 0 stands for none.
pub type Id = u32;

/// One of the universal limits (SPIR-V §2.17): what it counts, and the most there may be.
pub type Limit = (&'static str, usize);

pub const IDS: Limit = ("ids in a module", 4_194_302);
const WORDS: Limit = ("words in an instruction", 65_535);
pub const CHARACTERS: Limit = ("bytes in a string", 65_535);
/// Not one of SPIR-V's: it bounds the writer's own stack.
const DECLARATION_DEPTH: Limit = ("nested declarations of types and constants", 300);

/// The parts of a module before its functions, in order.
#[derive(Clone, Copy)]
pub enum Section {
    Capabilities,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Annotations,
    Globals,
    /// The functions that another module defines.
    Imported,
    /// The variables of the function being written, which end up in its first block.
    Locals,
}

/// What has been written for an IR value.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub id: Id,
    /// For a pointer: the layout of what it points to.
    pub form: Form,
    /// For a physical pointer: the logarithm of its alignment.
    pub alignment: u8,
    /// Whether the IR itself says if the value is restricted or aliased.
    pub aliasing_known: bool,
}

/// The memory that outlives a run.
#[derive(Default)]
pub struct Buffers {
    /// The functions. Its end is also the stack on which instructions for the other sections are put together.
    pub code: Vec<u32>,
    pub sections: [Vec<u32>; Section::Locals as usize + 1],
    pub slots: Vec<Slot>,
    pub types: TypeIds,
    pub needs: Needs,
    pub flow: Flow,
    pub debug: Described,
    /// The constants that wait for their operands, each with the index of the operand to look at next.
    pub constants: Vec<(Value, usize)>,
    /// The parts of the composites that are being loaded piece by piece.
    pub parts: Vec<Id>,
    /// The functions that have an id, in the order in which they are written.
    pub functions: Vec<Value>,
    pub globals: Vec<Value>,
    /// The variables and parameters that hold buffer references.
    pub reference_holders: Vec<Value>,
    /// The extended instruction sets other than GLSL.std.450, by the string that first named them.
    pub imports: Vec<(Value, Id)>,
    /// The array types that are marked as text.
    pub encoded_texts: Vec<Id>,
}

pub struct Context<'m> {
    pub module: &'m Module,
    pub options: Options,
    /// The module's debug tables, if they are to be written.
    pub debug: Option<&'m Tables>,
    pub b: Buffers,
    pub next_id: Id,
    pub std450: Id,
    pub local_count: usize,
    depth: usize,
    /// The first failure. Writing goes on with made-up ids until it next looks here.
    pub error: Option<Diagnostic>,
}

impl<'m> Context<'m> {
    pub fn new(module: &'m Module, options: Options, mut b: Buffers) -> Context<'m> {
        b.code.clear();
        b.sections.iter_mut().for_each(Vec::clear);
        b.slots.clear();
        b.slots.resize(module.value_count(), Slot::default());
        b.types.reset(module.types.count());
        b.needs.reset(options.target.spirv);
        b.constants.clear();
        b.functions.clear();
        b.globals.clear();
        b.reference_holders.clear();
        b.imports.clear();
        b.encoded_texts.clear();
        let debug = module.debug.as_deref().filter(|_| !options.strip_names);
        Context { module, options, debug, b, next_id: 1, std450: 0, local_count: 0, depth: 0, error: None }
    }

    pub fn before(&self, version: SpirvVersion) -> bool {
        self.options.target.spirv < version
    }

    #[cold]
    pub fn fail(&mut self, message: impl Into<String>) {
        self.error.get_or_insert_with(|| Diagnostic::error(None, message));
    }

    /// Whether `count` is within the limit. If not, the run fails.
    #[inline]
    pub fn within(&mut self, limit: Limit, count: usize) -> bool {
        if count > limit.1 {
            self.exceed(limit);
        }
        count <= limit.1
    }

    #[cold]
    pub fn exceed(&mut self, (what, most): Limit) {
        self.fail(format!("the shader exceeds the SPIR-V limit of {most} {what}"));
    }

    /// Runs a declaration that may start others, unless they nest too deeply.
    pub fn nested(&mut self, declare: impl FnOnce(&mut Self) -> Id) -> Id {
        if !self.within(DECLARATION_DEPTH, self.depth) || self.error.is_some() {
            return self.fresh();
        }
        self.depth += 1;
        let id = declare(self);
        self.depth -= 1;
        id
    }

    #[inline]
    pub fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    #[inline]
    pub fn slot(&mut self, value: Value) -> &mut Slot {
        &mut self.b.slots[value.index()]
    }

    /// Gives a value a new id.
    #[inline]
    pub fn define(&mut self, value: Value) -> Id {
        let id = self.fresh();
        self.slot(value).id = id;
        id
    }

    /// The id of a value. This may declare it, but leaves the code as it is.
    #[inline(always)]
    pub fn id(&mut self, value: Value) -> Id {
        match self.slot(value).id {
            0 => self.declare_value(value),
            id => id,
        }
    }

    #[inline(never)]
    fn declare_value(&mut self, value: Value) -> Id {
        let instruction = &self.module[value];
        match instruction.op {
            _ if instruction.is_static() => self.nested(|this| this.declare_constant(value)),
            Op::Variable if instruction.class() == Some(StorageClass::Function) => self.declare_local(value),
            Op::Variable => self.declare_global(value),
            Op::Function => {
                self.b.functions.push(value);
                self.define(value)
            }
            Op::String => {
                let (id, start) = (self.define(value), self.open());
                self.push(id);
                self.push_inline(value);
                self.close_in(Section::Sources, Op::String, start);
                id
            }
            // An `Undef`, or a value whose code never runs.
            _ => {
                let ty = self.type_of(value);
                self.b.needs.compute_with(self.module.types.contents(instruction.ty).scalars);
                let id = self.define(value);
                self.put_in(Section::Globals, Op::Undef, &[ty, id]);
                id
            }
        }
    }

    /// Starts an instruction, for [`Context::close`] or [`Context::close_in`] to end.
    #[inline]
    pub fn open(&mut self) -> usize {
        self.b.code.push(0);
        self.b.code.len() - 1
    }

    /// Starts an instruction that has a result.
    #[inline(always)]
    pub fn open_result(&mut self, ty: Id, id: Id) -> usize {
        self.push_words(&[0, ty, id]);
        self.b.code.len() - 3
    }

    #[inline]
    pub fn push(&mut self, word: u32) {
        self.b.code.push(word);
    }

    #[inline(always)]
    pub fn push_words(&mut self, words: &[u32]) {
        self.b.code.extend_from_slice(words);
    }

    #[inline]
    pub fn push_operands(&mut self, operands: &[Operand]) {
        for operand in operands {
            let word = match operand.kind() {
                OperandKind::Value(value) => self.id(value),
                OperandKind::Literal(word) => word,
                OperandKind::Type(ty) => self.ty(ty),
                OperandKind::Inline(value) => {
                    self.push_inline(value);
                    continue;
                }
            };
            self.push(word);
        }
    }

    /// The literal words of a string or of a scalar constant.
    pub fn push_inline(&mut self, value: Value) {
        let module = self.module;
        if let Some(text) = module.string_text(value) {
            return self.push_string(text);
        }
        let (Some(scalar), Some(bits)) = (module[value].ty.scalar(), module.bits(value).or(module.default_bits(value)))
        else {
            return self.fail("a literal operand must be a scalar constant or a string");
        };
        self.push_number(scalar, bits);
    }

    /// A literal number. A narrow signed integer fills its word with its sign.
    pub fn push_number(&mut self, scalar: Scalar, bits: u64) {
        let extended = scalar.to_i128(bits & scalar.mask());
        self.push(extended as u32);
        if scalar.bits() > 32 {
            self.push((extended >> 32) as u32);
        }
    }

    pub fn push_string(&mut self, text: &str) {
        self.within(CHARACTERS, text.len());
        // A NUL ends a SPIR-V string, and the words after it would be read as operands.
        let text = text.as_bytes();
        let (words, rest) = text[..memchr::memchr(0, text).unwrap_or(text.len())].as_chunks::<4>();
        self.b.code.extend(words.iter().map(|&word| u32::from_le_bytes(word)));
        self.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
    }

    /// Ends an instruction, and leaves it in the code.
    #[inline(always)]
    pub fn close(&mut self, op: Op, start: usize) {
        let length = self.b.code.len() - start;
        self.within(WORDS, length);
        self.b.code[start] = first_word(op, length);
    }

    /// Ends an instruction, and moves it to a section.
    pub fn close_in(&mut self, section: Section, op: Op, start: usize) {
        self.close(op, start);
        self.b.sections[section as usize].extend_from_slice(&self.b.code[start..]);
        self.b.code.truncate(start);
    }

    #[inline(always)]
    pub fn put(&mut self, op: Op, words: &[u32]) {
        self.push(first_word(op, words.len() + 1));
        self.push_words(words);
    }

    #[inline(always)]
    pub fn put_in(&mut self, section: Section, op: Op, words: &[u32]) {
        let section = &mut self.b.sections[section as usize];
        section.push(first_word(op, words.len() + 1));
        section.extend_from_slice(words);
    }

    /// An instruction whose last operand is a string.
    pub fn put_text(&mut self, section: Section, op: Op, words: &[u32], text: &str) {
        let start = self.open();
        self.push_words(words);
        self.push_string(text);
        self.close_in(section, op, start);
    }

    /// Appends an instruction that has a result to the code.
    #[inline]
    pub fn compute(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.push_words(&[first_word(op, operands.len() + 3), ty, id]);
        self.push_words(operands);
        id
    }
}

#[inline]
fn first_word(op: Op, length: usize) -> u32 {
    (length as u32) << 16 | u32::from(op.0)
}
