//! Makes uniform buffers valid on devices that lack `uniformBufferStandardLayout`.
//!
//! There, arrays, structs and matrix columns lie at multiples of 16 bytes (Vulkan's "extended alignment"). A buffer that
//! is laid out more tightly is declared as an array of four-word vectors, and its values are read at their offsets.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::layout::{Layouts, Rule};
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::words::{LAYOUT, Offset, Words};
use halfshade_ir::{Block, Builder, Map, Member, Module, Scalar, StructId, Type, Value};

const EXTENDED: u64 = 16;

#[derive(Default)]
struct Alignment {
    layouts: Layouts,
    known: Map<StructId, bool>,
}

impl Alignment {
    fn is_extended(&mut self, module: &Module, ty: Type) -> bool {
        let Some(id) = module.types.as_struct(ty) else {
            return is_vector_or_scalar(ty)
                || (self.layouts.extent(module, ty, LAYOUT).stride.is_multiple_of(EXTENDED)
                    && module.types.part(ty, 0).is_none_or(|part| self.is_extended(module, part)));
        };
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let mut free = 0;
        let holds = module.types.members(id).iter().enumerate().all(|(index, member)| {
            let offset = self.layouts.offsets(module, id, LAYOUT)[index];
            let is_clear = offset >= free;
            if is_vector_or_scalar(member.ty) {
                return is_clear;
            }
            free = (offset + self.layouts.extent(module, member.ty, LAYOUT).size).next_multiple_of(EXTENDED);
            is_clear && offset.is_multiple_of(EXTENDED) && self.is_extended(module, member.ty)
        });
        self.known.insert(id, holds);
        holds
    }
}

fn is_vector_or_scalar(ty: Type) -> bool {
    ty.is_numeric() && !ty.is_matrix()
}

/// Rewrites the std430 uniform buffers that need it. Their indices must be `U32`, and no pointer into them an argument.
pub fn legalize_uniforms(module: &mut Module) -> Result<(), Diagnostic> {
    let mut alignment = Alignment::default();
    // For each pointer into a rewritten buffer: the buffer, the type that it pointed to, and where that lies.
    let mut places: Map<Value, (Words, Type, Offset)> = Map::default();
    for index in 0..module.interface.len() {
        let variable = module.interface[index];
        let ty = module[variable].ty;
        if module[variable].class() == Some(StorageClass::Uniform) && !alignment.is_extended(module, ty) {
            let size = alignment.layouts.extent(module, ty, LAYOUT).size;
            module[variable].ty = block_of_vectors(module, ty, size.div_ceil(EXTENDED) as u32);
            places.insert(variable, (Words(variable), ty, Offset::default()));
        }
    }
    if places.is_empty() {
        return Ok(());
    }
    let mut ir = Builder { module: std::mem::take(module), ..Builder::default() };
    let outcome = (0..ir.functions.len()).try_for_each(|index| {
        let function = ir.functions[index].value;
        rewrite(&mut ir, &mut alignment.layouts, &mut places, function)
    });
    *module = ir.module;
    outcome
}

fn block_of_vectors(module: &mut Module, original: Type, count: u32) -> Type {
    let (length, words) = (module.u32(count), module.add_name("words"));
    let array = module.array(Type::vector(Scalar::U32, 4), Some(length));
    let name = module.types.as_struct(original).map_or(words, |id| module.types.get_struct(id).name);
    let block = module.types.declare_struct(name, Some(Block { rule: Some(Rule::Std140), ..Block::default() }));
    module.types.define_struct(block, [Member::new(words, array)]);
    module.types.get_struct(block).ty
}

fn rewrite(
    ir: &mut Builder,
    layouts: &mut Layouts,
    places: &mut Map<Value, (Words, Type, Offset)>,
    function: Value,
) -> Result<(), Diagnostic> {
    ir.code.clear();
    for position in 0..ir.body(function).len() {
        let value = ir.body(function)[position];
        let op = ir[value].op;
        let base = matches!(op, Op::AccessChain | Op::Load).then(|| ir.operands(value)[0].value());
        let Some(&(words, mut ty, mut offset)) = base.and_then(|base| places.get(&base)) else {
            ir.code.push(value);
            continue;
        };
        if op == Op::Load {
            let loaded = words.load(ir, layouts, ty, offset)?;
            // The load's users keep their operand: it takes the place of the instruction that yields the result.
            ir[value] = ir[loaded];
            ir.code.pop();
            ir.code.push(value);
            continue;
        }
        for step in 1..ir.operands(value).len() {
            let index = ir.operands(value)[step].value();
            offset = offset.part(ir, layouts, ty, index);
            ty = ir.types.part(ty, ir.bits(index).unwrap_or(0) as u32).unwrap_or(Type::ERROR);
        }
        places.insert(value, (words, ty, offset));
    }
    ir.module.set_body(function, &ir.code);
    Ok(())
}
