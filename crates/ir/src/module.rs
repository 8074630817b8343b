//! A module: the pools that hold its instructions, names and decorations, and its functions and entry points.

use std::ops::{Index, IndexMut};

use hashbrown::HashTable;

use crate::spv::{Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use crate::{Flags, Image, Instruction, List, Map, Operand, OperandKind, Type, TypeKind, Types, Value};

/// A piece of text that a module holds. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(List);

/// A decoration with its operands, which are in the module's operand pool.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub decoration: Decoration,
    pub operands: List,
}

/// What a function is to a linker, with SPIR-V's numbers. Its name there is a decoration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Export = 0,
    /// Its body has its parameters alone.
    Import = 1,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Its `Op::Function` instruction, whose type is the result type.
    pub value: Value,
    /// SPIR-V's function control mask.
    pub control: u32,
    pub linkage: Option<Linkage>,
    body: List,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub model: ExecutionModel,
    pub name: Name,
    pub function: Value,
    /// A `uvec3` constant, or a `CompositeConstruct` with specialization constants in it.
    pub workgroup_size: Option<Value>,
    /// The other execution modes, with their operands.
    pub modes: Vec<(ExecutionMode, List)>,
    /// Its inputs, outputs, resources and workgroup variables, used or not. `None` stands for all of the module's.
    pub variables: Option<Vec<Value>>,
}

/// One shader, from a front end to a back end. [`Module::clear`] keeps its memory for the next.
#[derive(Default)]
pub struct Module {
    pub types: Types,
    pub entry_points: Vec<EntryPoint>,
    pub functions: Vec<Function>,
    /// The variables and specialization constants that are part of the interface, used or not. Other global
    /// variables and constants exist only as far as code refers to them.
    pub interface: Vec<Value>,
    pub names: Vec<(Value, Name)>,
    pub annotations: Vec<(Value, Annotation)>,
    /// What the module needs beyond what a back end can tell from its contents.
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<Name>,
    pub vulkan_memory_model: bool,
    /// Use the `StorageBuffer` class before SPIR-V 1.3 too, in place of `BufferBlock`.
    pub storage_buffer_class: bool,
    /// Write a composite of one repeated part with SPV_EXT_replicated_composites.
    pub replicated_composites: bool,
    /// Place the members of std140 and std430 blocks by HLSL's rules.
    pub hlsl_offsets: bool,
    /// SPIR-V's number for the source language, and that language's version.
    pub source_language: (u32, u32),
    pub source_extensions: Vec<&'static str>,
    pub debug: Option<Box<crate::debug::Tables>>,
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) operands: Vec<Operand>,
    pub(crate) bits: Vec<u64>,
    /// The scalar constants, and the other constants and specialization expressions with their hashes.
    pub(crate) scalars: Map<(u64, crate::Scalar), Value>,
    pub(crate) interned: HashTable<(u64, Value)>,
    /// For each operation on specialization constants, the constant that it is when nothing is specialized.
    pub(crate) defaults: Map<Value, Value>,
    pub(crate) strings: Vec<Name>,
    code: Vec<Value>,
    text: String,
}

impl Index<Value> for Module {
    type Output = Instruction;

    #[inline]
    fn index(&self, value: Value) -> &Instruction {
        &self.instructions[value.index()]
    }
}

impl IndexMut<Value> for Module {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Instruction {
        &mut self.instructions[value.index()]
    }
}

impl Module {
    pub fn clear(&mut self) {
        self.types.clear();
        self.entry_points.clear();
        self.functions.clear();
        self.interface.clear();
        self.names.clear();
        self.annotations.clear();
        self.capabilities.clear();
        self.extensions.clear();
        self.vulkan_memory_model = false;
        self.storage_buffer_class = false;
        self.replicated_composites = false;
        self.hlsl_offsets = false;
        self.source_language = (0, 0);
        self.source_extensions.clear();
        self.debug = None;
        self.instructions.clear();
        self.operands.clear();
        self.bits.clear();
        self.scalars.clear();
        self.interned.clear();
        self.defaults.clear();
        self.strings.clear();
        self.code.clear();
        self.text.clear();
    }

    /// One more than the greatest [`Value::index`].
    pub fn value_count(&self) -> usize {
        self.instructions.len()
    }

    /// The bytes of all names and strings.
    pub fn text_size(&self) -> usize {
        self.text.len()
    }

    /// Every value so far, each constant after its operands.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.instructions.len() as u32).map(Value)
    }

    #[inline]
    pub(crate) fn push(&mut self, instruction: Instruction) -> Value {
        self.instructions.push(instruction);
        Value(self.instructions.len() as u32 - 1)
    }

    /// A new instruction that stands in no body yet.
    #[inline]
    pub fn add(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Operand]) -> Value {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        self.push(Instruction::new(op, ty, flags, start, operands.len()))
    }

    /// A new instruction that yields a pointer to a `pointee`, and stands in no body yet.
    #[inline]
    pub fn add_pointer(&mut self, op: Op, class: StorageClass, pointee: Type, operands: &[Operand]) -> Value {
        let value = self.add(op, pointee, Flags::empty(), operands);
        self[value].class = class;
        value
    }

    /// A variable outside any function. The initializer is a constant or a specialization constant.
    pub fn global_variable(&mut self, class: StorageClass, ty: Type, initializer: Option<Value>) -> Value {
        self.add_pointer(Op::Variable, class, ty, initializer.map(Operand::from).as_slice())
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Operand] {
        let instruction = &self[value];
        if instruction.len == 0 {
            return &[];
        }
        &self.operands[instruction.start as usize..][..instruction.len as usize]
    }

    #[inline]
    pub fn operands_mut(&mut self, value: Value) -> &mut [Operand] {
        let Instruction { start, len, .. } = self[value];
        if len == 0 { &mut [] } else { &mut self.operands[start as usize..][..len as usize] }
    }

    pub fn set_operands(&mut self, value: Value, operands: &[Operand]) {
        let list = self.add_list(operands);
        (self[value].start, self[value].len) = (list.start, list.len as u16);
    }

    /// Puts operands in the pool, for a decoration or an execution mode.
    pub fn add_list(&mut self, operands: &[Operand]) -> List {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        List::since(start, &self.operands)
    }

    pub fn list(&self, list: List) -> &[Operand] {
        &self.operands[list.range()]
    }

    /// Any word as a literal operand.
    pub fn literal(&mut self, word: u32) -> Operand {
        if word <= Operand::MAX_LITERAL { Operand::literal(word) } else { Operand::inline(self.u32(word)) }
    }

    /// The word of an operand that [`Module::literal`] made.
    pub fn literal_word(&self, operand: Operand) -> Option<u32> {
        match operand.kind() {
            OperandKind::Literal(word) => Some(word),
            OperandKind::Inline(constant) => self.bits(constant).map(|bits| bits as u32),
            _ => None,
        }
    }

    pub fn add_name(&mut self, text: &str) -> Name {
        let start = self.text.len();
        self.text.push_str(text);
        Name(List::since(start, self.text.as_bytes()))
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        &self.text[name.0.range()]
    }

    pub fn set_name(&mut self, value: Value, text: &str) {
        let name = self.add_name(text);
        self.names.push((value, name));
    }

    /// A decoration whose operands are literal words.
    pub fn annotation(&mut self, decoration: Decoration, words: &[u32]) -> Annotation {
        let start = self.operands.len();
        for &word in words {
            let operand = self.literal(word);
            self.operands.push(operand);
        }
        Annotation { decoration, operands: List::since(start, &self.operands) }
    }

    pub fn decorate(&mut self, value: Value, decoration: Decoration, words: &[u32]) {
        let annotation = self.annotation(decoration, words);
        self.annotations.push((value, annotation));
    }

    pub fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    pub fn require_extension(&mut self, extension: &str) {
        if !self.extensions.iter().any(|&known| self.text(known) == extension) {
            let name = self.add_name(extension);
            self.extensions.push(name);
        }
    }

    /// An array type. `length` is a `U32` constant or an integer specialization constant.
    pub fn array(&mut self, element: Type, length: Option<Value>) -> Type {
        let specialized = length.is_some_and(|length| !self[length].is_constant());
        self.types.array(element, length, specialized)
    }

    /// The type with `change` applied to its image, if it is an image or an array of them.
    pub fn map_image(&mut self, ty: Type, change: impl FnOnce(Image) -> TypeKind) -> Type {
        match self.types.kind(ty) {
            TypeKind::Image(image) => self.types.intern(change(image)),
            TypeKind::Array { element, length } => {
                let element = self.map_image(element, change);
                self.array(element, length)
            }
            _ => ty,
        }
    }

    /// A function that has no body until [`Module::set_body`].
    pub fn declare_function(&mut self, result: Type) -> Value {
        let value = self.push(Instruction::new(Op::Function, result, Flags::empty(), self.functions.len(), 0));
        self.functions.push(Function { value, control: 0, linkage: None, body: List::default() });
        value
    }

    /// Where an `Op::Function` value is in [`Module::functions`].
    pub fn function_index(&self, function: Value) -> usize {
        debug_assert_eq!(self[function].op, Op::Function);
        self[function].start as usize
    }

    /// A body starts with its `FunctionParameter`s. A `Variable` may stand anywhere in it, and has no initializer.
    /// One that stands in a loop keeps no value from one round to the next.
    /// Code may follow a jump, and never runs. Reaching the end returns, with an undefined value if one is due.
    pub fn body(&self, function: Value) -> &[Value] {
        &self.code[self.functions[self.function_index(function)].body.range()]
    }

    pub fn set_body(&mut self, function: Value, body: &[Value]) {
        let (index, start) = (self.function_index(function), self.code.len());
        self.code.extend_from_slice(body);
        self.functions[index].body = List::since(start, &self.code);
    }

    /// The variable, parameter or `Dereference` that a pointer leads into.
    pub fn root(&self, mut pointer: Value) -> Value {
        while matches!(self[pointer].op, Op::AccessChain | Op::ImageTexelPointer) {
            pointer = self.operands(pointer)[0].value();
        }
        pointer
    }
}
