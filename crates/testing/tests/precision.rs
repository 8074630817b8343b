//! Every load, store and copy macro of the ten precision variants, each in a shader of its own.
//!
//! The expectations know only that elements are flat runs of halves or of floats, and nothing of the macros' text.

use half::f16;
use halfshade::{Compiler, Input, Options, Precision, Target};
use halfshade_testing::vulkan::{Device, Image, Job, Kind, Number, Resource, Role, Shaders, Shape, Texel};

/// Each resource holds this many values. The source counts from 1, and the others start as zeros.
const VALUES: usize = 128;
/// What a store is given: `STORED`, `STORED + 1` and so on.
const STORED: f32 = 500.5;
/// The bindings.
const SOURCE: u32 = 0;
const TARGET: u32 = 1;
const LOADED: u32 = 2;

const PRELUDE: &str = "#version 450
#if NCNN_fp16_storage
#extension GL_EXT_shader_16bit_storage : require
#ifndef sfpvec8
struct sfpvec8 { f16vec4 abcd; f16vec4 efgh; };
#endif
#endif
#if NCNN_fp16_arithmetic
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif
layout(binding = 2) buffer Loaded { float loaded[]; };
";

struct Trial {
    precision: Precision,
    /// The macro.
    name: String,
    /// 0 for buffers.
    dimensions: usize,
    /// Of the source's elements, and of the target's.
    widths: [usize; 2],
    body: String,
    /// The binding that changes, and its values that are not zero, by index.
    expected: (u32, Vec<(usize, f32)>),
}

fn suffix(width: usize) -> String {
    if width == 1 { String::new() } else { format!("vec{width}") }
}

fn element(index: usize, width: usize) -> std::ops::Range<usize> {
    index * width..(index + 1) * width
}

fn copied(to: impl Iterator<Item = usize>, from: impl Iterator<Item = usize>) -> Vec<(usize, f32)> {
    to.zip(from.map(|index| index as f32 + 1.0)).collect()
}

/// An image's width, height and depth in texels.
fn size(dimensions: usize, width: usize) -> [usize; 3] {
    let (height, depth) = (if dimensions > 1 { 2 } else { 1 }, if dimensions > 2 { 2 } else { 1 });
    [VALUES / width.min(4) / height / depth, height, depth]
}

/// The load, the store and the copy of one width.
fn plain_trials(precision: Precision, dimensions: usize, width: usize) -> [Trial; 3] {
    // A place as the shader writes it, and as the index of its element.
    let place = |x: usize, y: usize, z: usize| {
        let row = size(dimensions, width)[0] / width.div_ceil(4);
        match dimensions {
            0 | 1 => (x.to_string(), x),
            2 => (format!("ivec2({x}, {y})"), x + y * row),
            _ => (format!("ivec3({x}, {y}, {z})"), x + (y + 2 * z) * row),
        }
    };
    let ((from, source), (to, target)) = (place(3, 1, 0), place(2, 0, 1));
    let kind = if dimensions == 0 { "buffer".into() } else { format!("image{dimensions}d") };
    let value = |n: usize| match width {
        1 => "x".into(),
        8 => format!("x[{}][{}]", n / 4, n % 4),
        _ => format!("x[{n}]"),
    };
    let record: String = (0..width).map(|n| format!("loaded[{n}] = float({}); ", value(n))).collect();
    let fill: String =
        (0..width).map(|n| format!("{} = afp(loaded[0] + {:?}); ", value(n), STORED + n as f32)).collect();
    let ty = format!("afp{}", suffix(width));
    let trial = |verb: &str, body: String, expected| {
        let name = format!("{kind}_{verb}{width}");
        Trial { precision, dimensions, widths: [width; 2], body: body.replace("MACRO", &name), name, expected }
    };
    let stored = element(target, width).zip((0u8..).map(|n| STORED + f32::from(n))).collect();
    [
        trial(
            "ld",
            format!("{ty} x = MACRO(source, {from}); {record}"),
            (LOADED, copied(0..width, element(source, width))),
        ),
        trial("st", format!("{ty} x; {fill} MACRO(target, {to}, x);"), (TARGET, stored)),
        trial(
            "cp",
            format!("MACRO(target, {to}, source, {from});"),
            (TARGET, copied(element(target, width), element(source, width))),
        ),
    ]
}

/// The copies between a buffer of narrow elements and one of wide ones.
fn repacking_trials(precision: Precision, narrow: usize, wide: usize) -> [Trial; 2] {
    let indices = &[5, 1, 7, 2, 11, 3, 13, 9][..wide / narrow];
    let vector = |part: &[usize]| format!("ivec{}{part:?}", part.len()).replace('[', "(").replace(']', ")");
    let list = indices.chunks(4).map(vector).collect::<Vec<_>>().join(", ");
    let scattered = || indices.iter().flat_map(|&index| element(index, narrow));
    let trial = |widths: [usize; 2], arguments: String, values| {
        let name = format!("buffer_cp{}to{}", widths[0], widths[1]);
        Trial {
            precision,
            dimensions: 0,
            widths,
            body: format!("{name}({arguments});"),
            name,
            expected: (TARGET, values),
        }
    };
    [
        trial([narrow, wide], format!("target, 2, source, {list}"), copied(element(2, wide), scattered())),
        trial([wide, narrow], format!("target, {list}, source, 3"), copied(scattered(), element(3, wide))),
    ]
}

fn trials(precision: Precision) -> Vec<Trial> {
    let buffers = [1, 2, 4, 8].map(|width| (0, width)).into_iter();
    let images =
        (1..=3).filter(|_| precision.uses_images()).flat_map(|dimensions| [1, 4, 8].map(|it| (dimensions, it)));
    let plain = buffers.chain(images).flat_map(|(dimensions, width)| plain_trials(precision, dimensions, width));
    plain.chain([(1, 4), (1, 8), (4, 8)].into_iter().flat_map(|(a, b)| repacking_trials(precision, a, b))).collect()
}

impl Trial {
    fn compile(&self) -> Vec<u32> {
        let [source, target] = self.widths;
        let declarations = match self.dimensions {
            0 => format!(
                "layout(binding = 0) buffer Source {{ sfp{} source[]; }};
                 layout(binding = 1) buffer Target {{ sfp{} target[]; }};",
                suffix(source),
                suffix(target)
            ),
            n => format!(
                "layout(binding = 0) uniform unfp sampler{n}D source;
                 layout(binding = 1, imfmtc{}) writeonly uniform unfp image{n}D target;",
                target.min(4)
            ),
        };
        let (text, mut compiler) =
            (format!("{PRELUDE}{declarations}\nvoid main() {{ {} }}", self.body), Compiler::new());
        match compiler.compile(Input::new("macro.comp", &text), Options::new().precision(self.precision)) {
            Ok(output) => output.words().into(),
            Err(error) => panic!("{} in {}: {error}", self.name, self.precision),
        }
    }

    fn is_half(&self, binding: u32) -> bool {
        let name = self.precision.to_string();
        let width = self.widths.get(binding as usize);
        width.is_some_and(|&width| name.contains("fp16s") || (name.contains("fp16p") && width > 1))
    }

    fn numbers(&self, binding: u32, values: &[(usize, f32)]) -> Vec<Number> {
        let value = |index| values.iter().find(|value| value.0 == index).map_or(0.0, |value| value.1);
        let number = |value: f32| match self.is_half(binding) {
            true => Number { kind: Kind::Float, size: 2, bits: f16::from_f32(value).to_bits().into() },
            false => Number { kind: Kind::Float, size: 4, bits: value.to_bits().into() },
        };
        (0..VALUES).map(value).map(number).collect()
    }

    fn role(&self, binding: u32) -> Role {
        let Some(&width) = self.widths.get(binding as usize).filter(|_| self.dimensions > 0) else {
            return Role::Storage;
        };
        let texel = match (self.is_half(binding), width) {
            (false, 1) => Texel::OneFloat,
            (false, _) => Texel::Float,
            (true, 1) => Texel::OneHalf,
            (true, _) => Texel::Half,
        };
        let shape = [Shape::Line, Shape::Flat, Shape::Volume][self.dimensions - 1];
        let size = size(self.dimensions, width).map(|texels| texels as u32);
        Role::Image(Image { size, shape, texel, storage: binding == TARGET, ..Image::default() })
    }

    fn run(&self) {
        let words = self.compile();
        halfshade_testing::validate(&words, Target::vulkan(0)).unwrap();
        let counting = copied(0..VALUES, 0..VALUES);
        let start = |binding| self.numbers(binding, if binding == SOURCE { &counting } else { &[] });
        let resources = [SOURCE, TARGET, LOADED].map(|binding| Resource {
            binding,
            role: self.role(binding),
            data: start(binding),
        });
        let job = Job { resources: resources.into(), ..Job::default() };
        for (binding, bytes) in Device::shared().unwrap().run(Shaders::Compute(&words), &job).unwrap().resources {
            let expected =
                if binding == self.expected.0 { self.numbers(binding, &self.expected.1) } else { start(binding) };
            let expected: Vec<u8> = expected.iter().flat_map(|number| number.bytes()).collect();
            assert_eq!(bytes, expected, "binding {binding} after {} in {}", self.name, self.precision);
        }
    }
}

#[test]
fn every_access_macro_has_a_trial_that_compiles() {
    let names: Vec<_> = Precision::all().map(|precision| precision.to_string()).collect();
    assert_eq!(
        names.join(" "),
        "fp32 fp16p fp16pa fp16s fp16sa image image_fp16p image_fp16pa image_fp16s image_fp16sa"
    );
    for precision in Precision::all() {
        let mut defined = std::collections::BTreeSet::new();
        precision.define(&mut |name, _| defined.extend(name.split_once('(').map(|parts| parts.0.to_owned())));
        defined.retain(|name| name.starts_with("buffer") || name.starts_with("image"));
        let trials = trials(precision);
        assert_eq!(defined, trials.iter().map(|trial| trial.name.clone()).collect());
        assert_eq!(defined.len(), if precision.uses_images() { 45 } else { 18 });
        for trial in trials {
            let features = halfshade::reflect::Requirements::of(&trial.compile()).features;
            let allows = |feature: &&str| match *feature {
                "shaderFloat16" => precision.to_string().ends_with('a'),
                feature => feature == "storageBuffer16BitAccess" && precision.to_string().contains("fp16s"),
            };
            assert!(features.iter().all(allows), "{} in {precision} needs {features:?}", trial.name);
        }
    }
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn every_access_macro_moves_the_right_values() {
    Precision::all().flat_map(trials).for_each(|trial| trial.run());
}
