//! The offsets and strides in a descriptor heap, which a module computes from the device's descriptor sizes.

use std::collections::HashMap;

use halfshade::{Compiler, Input, Options, Target};
use halfshade_ir::spv::{Decoration, Op};

const IMAGE_SIZE: u32 = 32;
const BUFFER_SIZE: u32 = 16;

/// The offsets of the members of each struct that holds descriptors, innermost first, and the strides of such arrays.
fn lay_out(declarations: &str, read: &str) -> (Vec<Vec<u32>>, Vec<u32>) {
    let text = format!(
        "#version 460\n#extension GL_EXT_structured_descriptor_heap : require\n\
         layout(binding = 0) buffer Result {{ int result; }};\n\
         layout(buffer_type) buffer Data {{ int data; }};\n{declarations}\nvoid main() {{ result = {read}; }}"
    );
    let mut compiler = Compiler::new();
    let output = compiler.compile(Input::new("a.comp", &text), Options::new().target(Target::vulkan(3))).unwrap();
    let (mut values, mut offsets, mut strides) = (HashMap::new(), Vec::<Vec<u32>>::new(), Vec::new());
    let mut rest = &output.words()[5..];
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at(first as usize >> 16);
        rest = after;
        let (id, value) = match (Op(first as u16), &instruction[1..]) {
            (Op::MemberDecorateIdEXT, &[_, member, _, offset]) => {
                offsets.extend((member == 0).then(Vec::new));
                offsets.last_mut().unwrap().push(offset);
                continue;
            }
            (Op::DecorateId, &[_, decoration, stride]) if decoration == Decoration::ArrayStrideIdEXT.0.into() => {
                strides.push(stride);
                continue;
            }
            (Op::TypeImage, &[id, ..]) => (id, IMAGE_SIZE),
            (Op::TypeBufferEXT, &[id, ..]) => (id, BUFFER_SIZE),
            (Op::Constant | Op::SpecConstant, &[_, id, value]) => (id, value),
            (Op::ConstantSizeOfEXT, &[_, id, ty]) => (id, values[&ty]),
            (Op::SpecConstantOp, [_, id, op, operands @ ..]) => {
                (*id, compute(Op(*op as u16), &operands.iter().map(|id| values[id]).collect::<Vec<_>>()))
            }
            _ => continue,
        };
        values.insert(id, value);
    }
    let numbers = |ids: &Vec<u32>| ids.iter().map(|id| values[id]).collect();
    (offsets.iter().map(numbers).collect(), numbers(&strides))
}

fn compute(op: Op, operands: &[u32]) -> u32 {
    match (op, operands) {
        (Op::IAdd, [a, b]) => a + b,
        (Op::ISub, [a, b]) => a - b,
        (Op::IMul, [a, b]) => a * b,
        (Op::UMod, [a, b]) => a % b,
        (Op::UGreaterThan, [a, b]) => (a > b).into(),
        (Op::Select, &[condition, a, b]) => {
            if condition != 0 {
                a
            } else {
                b
            }
        }
        _ => panic!("a layout uses {op:?}"),
    }
}

#[test]
fn a_descriptor_is_aligned_to_its_size() {
    let heap = "struct Material { Data data; texture2D image; vec3 tint; };
                resourceheap Heap { int count; Data data; Material materials[2]; int last; };";
    assert_eq!(lay_out(heap, "last"), (vec![vec![0, 32, 64], vec![0, 16, 32, 224]], vec![96]));
}

#[test]
fn stated_sizes_and_offsets_replace_the_device_s() {
    let heap = "layout(constant_id = 0) const int N = 3;
                resourceheap Heap {
                    int count;
                    layout(descriptor_size = 96) texture2D images[N];
                    int next;
                    layout(offset = 1024) Data data;
                    int last;
                };";
    assert_eq!(lay_out(heap, "last"), (vec![vec![0, 96, 384, 1024, 1040]], vec![96]));
}

#[test]
fn an_array_has_the_stride_of_its_own_declaration() {
    let arrays = "layout(descriptor_heap) buffer A { int x; } a[];
                  layout(descriptor_heap, descriptor_stride = 64) buffer B { int x; } b[][2];";
    assert_eq!(lay_out(arrays, "a[1].x + b[1][1].x").1, [BUFFER_SIZE, 64, 128]);
}
