//! Writes modules that are built by hand, and checks their words. This file holds what the topics share.

mod capabilities;
mod constants;
mod control;
mod memory;

use halfshade_ir::layout::Rule;
use halfshade_ir::spv::{Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use halfshade_ir::{Block, Builder, EntryPoint, List, Member, Operand, Scalar, Target, Type, Value};
use halfshade_spirv::{Options, Writer};

const ZERO: Operand = Operand::literal(0);

fn structure(b: &mut Builder, block: Option<Block>, members: &[Type]) -> Type {
    let name = b.add_name("S");
    let id = b.types.declare_struct(name, block);
    b.types.define_struct(id, members.iter().map(|&ty| Member::new(name, ty)));
    b.types.get_struct(id).ty
}

fn array(b: &mut Builder, element: Type, length: u32) -> Type {
    let length = b.u32(length);
    b.array(element, Some(length))
}

/// A variable of the interface, with a binding of its own if its class has them.
fn resource(b: &mut Builder, class: StorageClass, ty: Type) -> Value {
    let (variable, binding) = (b.global_variable(class, ty, None), b.interface.len() as u32);
    if matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant) {
        b.decorate(variable, Decoration::DescriptorSet, &[0]);
        b.decorate(variable, Decoration::Binding, &[binding]);
    }
    b.interface.push(variable);
    variable
}

fn block(b: &mut Builder, class: StorageClass, rule: Rule, members: &[Type]) -> Value {
    let ty = structure(b, Some(Block { rule: Some(rule), reference_align: 0 }), members);
    resource(b, class, ty)
}

fn buffer(b: &mut Builder, members: &[Type]) -> Value {
    block(b, StorageClass::StorageBuffer, Rule::Std430, members)
}

fn part(b: &mut Builder, pointer: Value, index: u32) -> Value {
    let (class, ty) = (b[pointer].class().unwrap(), b.types.part(b[pointer].ty, index).unwrap());
    let index = b.u32(index);
    b.pointer(Op::AccessChain, class, ty, &[pointer.into(), index.into()])
}

fn load(b: &mut Builder, pointer: Value) -> Value {
    let ty = b[pointer].ty;
    b.emit(Op::Load, ty, &[pointer.into()])
}

fn load_part(b: &mut Builder, pointer: Value, index: u32) -> Value {
    let pointer = part(b, pointer, index);
    load(b, pointer)
}

fn store_part(b: &mut Builder, pointer: Value, index: u32, value: Value) {
    let pointer = part(b, pointer, index);
    b.effect(Op::Store, &[pointer.into(), value.into()]);
}

/// Stores a value in a new local variable, so that the module needs it.
fn keep(b: &mut Builder, value: Value) {
    let variable = b.local_variable(b[value].ty);
    b.effect(Op::Store, &[variable.into(), value.into()]);
}

/// Makes a function of the code so far.
fn function(b: &mut Builder, result: Type) -> Value {
    let (function, code) = (b.declare_function(result), std::mem::take(&mut b.code));
    b.set_body(function, &code);
    function
}

fn entry_point(b: &mut Builder, model: ExecutionModel) {
    let (function, name, one) = (function(b, Type::VOID), b.add_name("main"), b.u32(1));
    let workgroup_size =
        (model == ExecutionModel::GLCompute).then(|| b.composite(Type::vector(Scalar::U32, 3), &[one.into(); 3]));
    let modes = (model == ExecutionModel::Fragment).then_some((ExecutionMode::OriginUpperLeft, List::default()));
    b.entry_points.push(EntryPoint {
        model,
        name,
        function,
        workgroup_size,
        modes: modes.into_iter().collect(),
        variables: None,
    });
}

/// A module's instructions, each with its operand words.
struct Written(Vec<(Op, Vec<u32>)>);

/// Writes for Vulkan 1.`minor`. The code so far becomes a compute shader, unless there is an entry point.
fn try_write(b: &mut Builder, minor: u8) -> Result<Written, String> {
    if b.entry_points.is_empty() {
        entry_point(b, ExecutionModel::GLCompute);
    }
    let options = Options { target: Target::vulkan(minor), ..Options::default() };
    let (mut writer, mut words, mut again) = (Writer::default(), Vec::new(), Vec::new());
    writer.write(b, &options, &mut words).map_err(|error| error.message)?;
    writer.write(b, &options, &mut again).unwrap();
    assert_eq!(words, again, "a warm writer must write what a fresh one does");
    let (mut rest, mut instructions) = (&words[5..], Vec::new());
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at(first as usize >> 16);
        instructions.push((Op(first as u16), instruction[1..].to_vec()));
        rest = after;
    }
    Ok(Written(instructions))
}

fn write(b: &mut Builder, minor: u8) -> Written {
    try_write(b, minor).unwrap()
}

fn refusal(b: &mut Builder, minor: u8) -> String {
    try_write(b, minor).err().expect("the module should be refused")
}

impl Written {
    fn all(&self, op: Op) -> Vec<&[u32]> {
        self.0.iter().filter(|one| one.0 == op).map(|one| &one.1[..]).collect()
    }

    fn count(&self, op: Op) -> usize {
        self.all(op).len()
    }

    /// The opcodes of the first function's body.
    fn body(&self) -> Vec<Op> {
        let ops = self.0.iter().map(|one| one.0).skip_while(|&op| op != Op::Label);
        ops.skip(1).take_while(|&op| op != Op::FunctionEnd).collect()
    }

    /// All but `Shader`, in the order of their numbers.
    fn capabilities(&self) -> Vec<Capability> {
        let all = self.all(Op::Capability).into_iter().map(|words| Capability(words[0] as u16));
        all.filter(|&capability| capability != Capability::Shader).collect()
    }

    fn extensions(&self) -> Vec<String> {
        let bytes = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
        let text = |words| String::from_utf8(bytes(words)).unwrap().trim_end_matches('\0').to_owned();
        self.all(Op::Extension).into_iter().map(text).collect()
    }

    /// The last word of each such decoration, of ids and of members.
    fn decorations(&self, decoration: Decoration) -> Vec<u32> {
        let matching = self.0.iter().filter(|(op, words)| match *op {
            Op::Decorate => words[1] == decoration.0.into(),
            Op::MemberDecorate => words[2] == decoration.0.into(),
            _ => false,
        });
        matching.map(|one| one.1[one.1.len() - 1]).collect()
    }
}
