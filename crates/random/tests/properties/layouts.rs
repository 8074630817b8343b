//! The offsets and strides of random blocks against glslang's.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use halfshade::{Compiler, Input, Options, Target};
use halfshade_ir::spv::{Decoration, Op};

const BLOCKS: u32 = 300;
const SCALARS: [&str; 12] = ["b", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"];

fn pick<'a>(rng: &mut Rng, all: &[&'a str]) -> &'a str {
    all[rng.usize(..all.len())]
}

/// A member without its qualifiers and its `;`.
fn member(rng: &mut Rng, structs: usize, index: usize) -> String {
    let ty = match rng.u32(..9) {
        0 | 1 => pick(rng, &["bool", "int8_t", "uint16_t", "int", "float16_t", "float", "double", "uint64_t"]).into(),
        2 => format!("{}mat{}x{}", pick(rng, &SCALARS[9..]), rng.u32(2..=4), rng.u32(2..=4)),
        3 | 4 if structs > 0 => format!("S{}", rng.usize(..structs).min(rng.usize(..structs))),
        5 => "Reference".into(),
        _ => format!("{}vec{}", pick(rng, &SCALARS), rng.u32(2..=4)),
    };
    let lengths = String::from_iter((0..rng.u32(..7).saturating_sub(4)).map(|_| format!("[{}]", rng.u32(1..4))));
    format!("{ty} m{index}{lengths}")
}

fn shader(rng: &mut Rng) -> String {
    let mut text = String::from("#version 460\n");
    for extension in ["shader_explicit_arithmetic_types", "scalar_block_layout", "buffer_reference"] {
        text += &format!("#extension GL_EXT_{extension} : require\n");
    }
    text += "layout(buffer_reference) buffer Reference { int m; };\n";
    for number in 0..24 {
        let members = String::from_iter((0..rng.usize(1..5)).map(|index| member(rng, number, index) + "; "));
        text += &format!("struct S{number} {{ {members}}};\n");
    }
    for binding in 0..BLOCKS {
        let (storage, mut members) = (pick(rng, &["buffer", "uniform"]), String::new());
        let count = rng.usize(1..7);
        for index in 0..count {
            let mut member = member(rng, 24, index);
            if index + 1 == count && storage == "buffer" && rng.bool() {
                member = member.replace(&format!(" m{index}"), &format!(" m{index}[]"));
            }
            let qualifier = match rng.u32(..12) {
                0 => format!("layout(align = {})", 1 << rng.u32(..7)),
                1 => format!("layout(offset = {})", (index << 20) + rng.usize(..4) * 32),
                2 | 3 if member.contains("mat") || member.starts_with('S') => {
                    format!("layout({})", pick(rng, &["row_major", "column_major"]))
                }
                _ => String::new(),
            };
            members += &format!("{qualifier} {member}; ");
        }
        let packing = pick(rng, &["std140", "std430", "scalar"]);
        let more = pick(rng, &["", "", ", row_major", ", align = 8", ", row_major, align = 32"]);
        text +=
            &format!("layout(binding = {binding}, {packing}{more}) {storage} B{binding} {{ {members}}} b{binding};\n");
    }
    text + "void main() {}\n"
}

/// The layout of the block at each binding, as text that is free of ids.
fn layouts(module: &[u32]) -> BTreeMap<u32, String> {
    let (mut rest, mut found) = (&module[5..], BTreeMap::new());
    let (mut notes, mut shapes) = (BTreeMap::<_, BTreeMap<_, _>>::new(), BTreeMap::<u32, String>::new());
    while let [first, ..] = *rest {
        let operands = &rest[1..first as usize >> 16];
        rest = &rest[1 + operands.len()..];
        let shape = |id: u32, member: Option<u32>, part: &u32| {
            let kept = [Decoration::Offset, Decoration::ArrayStride, Decoration::MatrixStride, Decoration::RowMajor];
            let own =
                notes.get(&(id, member)).into_iter().flatten().filter(|note: &(&Decoration, _)| kept.contains(note.0));
            format!("({:?} {})", Vec::from_iter(own), shapes.get(part).map_or("", String::as_str))
        };
        let (id, shape) = match (Op(first as u16), operands) {
            (Op::Decorate, &[id, decoration, ref value @ ..]) => {
                notes.entry((id, None)).or_default().insert(Decoration(decoration as u16), value);
                continue;
            }
            (Op::MemberDecorate, &[id, member, decoration, ref value @ ..]) => {
                notes.entry((id, Some(member))).or_default().insert(Decoration(decoration as u16), value);
                continue;
            }
            (Op::Variable, &[ty, id, ..]) => {
                let binding = notes.get(&(id, None)).and_then(|own| own.get(&Decoration::Binding));
                found.extend(binding.map(|binding| (binding[0], shapes[&ty].clone())));
                continue;
            }
            (Op::TypeArray | Op::TypeRuntimeArray, &[id, ref element, ..]) => (id, shape(id, None, element)),
            (Op::TypeStruct, &[id, ref members @ ..]) => {
                (id, (0..).zip(members).map(|(at, it)| shape(id, Some(at), it)).collect())
            }
            // Blocks are in the classes `Uniform` and `StorageBuffer`.
            (Op::TypePointer, &[id, 2 | 12, pointee]) => (id, shapes[&pointee].clone()),
            _ => continue,
        };
        shapes.insert(id, shape);
    }
    found
}

#[test]
#[ignore = "needs glslang"]
fn blocks_are_laid_out_as_glslang_lays_them_out() {
    for seed in 0..4 {
        let (text, mut compiler) = (shader(&mut Rng::with_seed(seed)), Compiler::new());
        let output = compiler.compile(Input::new("blocks.comp", &text), Options::new().target(Target::vulkan(2)));
        let ours = layouts(output.unwrap_or_else(|error| panic!("{error}")).words());
        let arguments = ["--target-env".into(), "vulkan1.2".into()];
        let theirs = halfshade_testing::glslang(Path::new("./blocks.comp"), &text, Path::new("."), &arguments);
        let theirs = layouts(&theirs.unwrap().unwrap());
        assert_eq!(theirs.len(), BLOCKS as usize);
        for (binding, layout) in &theirs {
            let line = text.lines().find(|line| line.contains(&format!("binding = {binding},"))).unwrap();
            assert!(layout.contains("Offset"));
            assert_eq!(&ours[binding], layout, "seed {seed}: {line}");
        }
    }
}
