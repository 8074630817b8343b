//! The constant folder against the device: each expression is computed once from literals, and once from a buffer.

use fastrand::Rng;
use halfshade::{Compiler, Input, Options, Target};
use halfshade_ir::Scalar::{self, *};
use halfshade_testing::vulkan::{Device, Job, Kind, Number, Resource, Role, Shaders};

const CASES: usize = 160;
const TYPES: [(Scalar, &str, &str); 11] = [
    (I8, "int8_t", "i8"),
    (U8, "uint8_t", "u8"),
    (I16, "int16_t", "i16"),
    (U16, "uint16_t", "u16"),
    (I32, "int", "i32"),
    (U32, "uint", "u32"),
    (I64, "int64_t", "i64"),
    (U64, "uint64_t", "u64"),
    (F16, "float16_t", "f16"),
    (F32, "float", "f32"),
    (F64, "double", "f64"),
];

/// Expressions over `A`, `B` and `C`, of type `T`. `@` is the prefix of that type's vectors, and `WIDTH` its bits.
const ALL_NUMBERS: &str = "A + B; A - B; A * B; -A; T(A < B); T(A <= B); T(A > B); T(A >= B); T(A == B); T(A != B); \
    T(bool(A)); mix(A, B, C > A); T(any(lessThan(@vec2(A, B), @vec2(C)))); T(all(notEqual(@vec2(A, B), @vec2(C))))";
const INTEGERS: &str = "A & B; A | B; A ^ B; ~A; A << (B & T(WIDTH - 1)); A >> (B & T(WIDTH - 1)); min(A, B); max(A, B); \
    A / (B & ~T(3) | T(2)); max(A, T(0)) % max(B, T(1)); clamp(A, min(B, C), max(B, C))";
const SIGNED: &str = "abs(A); sign(A)";
const WORDS: &str = "T(bitCount(A)); T(findLSB(A)); T(findMSB(A)); bitfieldReverse(A); \
    bitfieldExtract(A, int(B & T(15)), int(C & T(15))); bitfieldInsert(A, B, int(B & T(15)), int(C & T(15))); \
    T(pack32(unpack8(A).wzyx)); T(pack32(unpack16(A).yx)); T(packUnorm4x8(unpackUnorm4x8(uint(A)))); \
    T(packSnorm4x8(unpackSnorm4x8(uint(A)))); T(packUnorm2x16(unpackUnorm2x16(uint(A)))); \
    T(packSnorm2x16(unpackSnorm2x16(uint(A)))); floatBitsToUint(unpackHalf2x16(uint(A) & 0xbfffu).x)";
const FLOATS: &str = "abs(A); floor(A); ceil(A); trunc(A); roundEven(A); T(isnan(A)); T(isinf(A))";
/// These have no defined result for a NaN.
const ORDERED: &str = "min(A, B); max(A, B); clamp(A, min(B, C), max(B, C)); step(A, B); sign(A)";
/// A device may round these as it likes, so they get operands from 1/4 to 4 and a tolerance.
const ROUNDED: &str = "A / B; mod(A + T(8), T(16) + B); fract(A); sqrt(A); inversesqrt(A); fma(A, B, C); mix(A, B, C); \
    smoothstep(A, A + B, C); ldexp(A, int(B)); round(floor(A) + T(0.25)); dot(@vec3(A, B, C), @vec3(C, A, A)); \
    length(@vec2(A, B)); distance(@vec2(A, B), @vec2(-C)); normalize(@vec3(A, B, C)).y; \
    cross(@vec3(A, B, C), @vec3(-B, A, C)).z; reflect(@vec2(A, B), @vec2(0.6, -0.8)).x; \
    refract(@vec2(0.6, -0.8), @vec2(0, 1), A / T(4)).y; faceforward(A, B, -C); determinant(@mat2(A, B, -C, A)); \
    inverse(@mat2(A, B, -C, A))[1][0]; determinant(@mat3(A, 0, B, 0, C, 0, -B, 0, A)); \
    (@mat2(A, B, C, A) * @vec2(B, C)).y; (@vec2(B, C) * @mat2(A, B, C, A)).y; \
    (transpose(@mat2x3(A, B, C, B, B, A)) * @mat2x3(C))[1][0]; outerProduct(@vec2(A, B), @vec3(C, A, B))[2][1]";
/// GLSL has none of these for `double`. lavapipe can crash on them for halves, so the device computes them as floats.
const TRANSCENDENTAL: &str = "radians(A); degrees(A); sin(A); cos(A); tan(A / T(4)); asin(A / T(5)); acos(A / T(5)); \
    atan(A); atan(A, -B); sinh(A); cosh(A); tanh(A); asinh(A); acosh(A + T(1)); atanh(A / T(5)); pow(A, B); exp(A); \
    exp2(A); log(A); log2(A)";

/// Bit patterns that lie at the edges of a type, or whose sums and narrowings are ties.
fn edgy(rng: &mut Rng, scalar: Scalar) -> u64 {
    let fraction = match scalar {
        F16 => 10,
        F32 => 23,
        F64 => 52,
        _ => 0,
    };
    let (sign, near) = (u64::from(rng.bool()) << (scalar.bits() - 1), rng.i64(-1..=1) as u64);
    let sparse: u64 = (1 << rng.u32(..scalar.bits())) | (1 << rng.u32(..scalar.bits()));
    let bits = match rng.u32(..8) {
        0 => rng.u64(..),
        1 => near,
        2 if fraction > 0 => scalar.encode(f64::INFINITY).wrapping_add(near),
        3 if fraction > 0 => rng.u64(..2 << fraction) >> rng.u32(..fraction),
        4 if fraction > 0 => scalar.encode(f64::from(rng.i32(..16).rem_euclid(16)) / 2.0).wrapping_add(near),
        // Halfway between two halves, from the subnormal ones to the step into infinity, or a hair beside that.
        5 if fraction > 10 => {
            let below = [0, 0x3ff, 0x7bff, rng.u64(..0x7bff)][rng.usize(..4)];
            scalar.encode((F16.decode(below) + F16.decode(below + 1).min(65536.0)) / 2.0).wrapping_add(near)
        }
        _ if fraction > 0 => scalar.encode(2f64.powi(rng.i32(-12..12))) | sparse & ((1 << fraction) - 1),
        _ => sparse.wrapping_add(near),
    };
    (bits ^ sign) & scalar.mask()
}

fn from_bits(scalar: Scalar, name: &str, bits: &str) -> String {
    match scalar {
        F16 => format!("uint16BitsToHalf(uint16_t({bits}))"),
        F32 => format!("uintBitsToFloat(uint({bits}))"),
        F64 => format!("uint64BitsToDouble({bits})"),
        _ => format!("{name}({bits})"),
    }
}

fn to_bits(scalar: Scalar, value: &str) -> String {
    let function = match scalar {
        F16 => "halfBitsToUint16",
        F32 => "floatBitsToUint",
        F64 => "doubleBitsToUint64",
        _ => "",
    };
    format!("uint64_t({function}({value}))")
}

/// The folded and the computed bits of each expression for each case.
fn evaluate(ty: (Scalar, &str, &str), expressions: &[(Scalar, String)], cases: &[[u64; 3]]) -> Vec<[u64; 2]> {
    let (scalar, name, prefix) = ty;
    let spell = |(result, text): &(Scalar, String), operands: [String; 3], may_widen: bool| {
        let wide = if may_widen && TRANSCENDENTAL.split("; ").any(|one| one == text) { "float" } else { name };
        let text = text.replace("WIDTH", &scalar.bits().to_string()).replace('@', prefix);
        let words = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
        let text = String::from_iter(words.map(|word| match word {
            b"T" => wide.to_owned(),
            &[letter @ b'A'..=b'C'] => {
                format!("{wide}({})", from_bits(scalar, name, &operands[usize::from(letter - b'A')]))
            }
            _ => String::from_utf8_lossy(word).into(),
        }));
        to_bits(*result, &if wide == name { text } else { format!("{name}({text})") })
    };
    let (mut constants, mut body) = (String::new(), String::new());
    for (index, expression) in expressions.iter().enumerate() {
        let folded: Vec<String> =
            cases.iter().map(|case| spell(expression, case.map(|bits| format!("{bits}ul")), false)).collect();
        // A global constant must be folded, or the shader is refused.
        constants += &format!("const uint64_t folded{index}[] = {{{}}};\n", folded.join(", "));
        let computed = spell(expression, [0, 1, 2].map(|at| format!("operands[3 * i + {at}]")), true);
        body += &format!("results[{index} * {CASES} + i] = u64vec2(folded{index}[i], {computed});\n");
    }
    let text = format!(
        "#version 460
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer In {{ uint64_t operands[]; }};
        layout(binding = 1) buffer Out {{ u64vec2 results[]; }};
        {constants}
        void main() {{ uint i = gl_WorkGroupID.x; {body} }}"
    );
    let mut compiler = Compiler::new();
    let output = compiler.compile(Input::new("folding.comp", &text), Options::new().target(Target::vulkan(3)));
    let module = output.unwrap_or_else(|error| panic!("{name}: {}", error.diagnostics()[0].line(""))).words();
    halfshade_testing::validate(module, Target::vulkan(3)).unwrap();
    let buffer = |binding, data: &[u64]| {
        let data = data.iter().map(|&bits| Number { kind: Kind::Unsigned, size: 8, bits }).collect();
        Resource { binding, role: Role::Storage, data }
    };
    let resources = vec![buffer(0, cases.as_flattened()), buffer(1, &vec![0; 2 * CASES * expressions.len()])];
    let job = Job { resources, groups: Some([CASES as u32, 1, 1]), ..Job::default() };
    let bytes = &Device::shared().unwrap().run(Shaders::Compute(module), &job).unwrap().resources[&1];
    let bits: Vec<u64> = bytes.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect();
    bits.as_chunks().0.into()
}

/// Whether this is a subnormal `float` or `double`, which lavapipe flushes to zero. The folder's own tests hold those to
/// the host's arithmetic. Subnormal halves are compared here.
fn may_flush(scalar: Scalar, bits: u64) -> bool {
    (scalar == F32 && f32::from_bits(bits as u32).is_subnormal())
        || (scalar == F64 && f64::from_bits(bits).is_subnormal())
}

/// Checks expressions on operands from `operand`. `agree` takes the result's type and the two results.
fn check(
    ty: (Scalar, &str, &str),
    expressions: &[(Scalar, String)],
    operand: impl Fn(&mut Rng) -> u64,
    agree: impl Fn(Scalar, f64, f64) -> bool,
) -> Vec<String> {
    let mut rng = Rng::with_seed(ty.0 as u64);
    let cases: Vec<[u64; 3]> = (0..CASES).map(|_| [(); 3].map(|()| operand(&mut rng))).collect();
    let mut faults = Vec::new();
    for ((result, text), results) in expressions.iter().zip(evaluate(ty, expressions, &cases).chunks(CASES)) {
        let differs = |&(case, &[a, b]): &(&[u64; 3], &[u64; 2])| {
            let is_open = case.iter().any(|&bits| may_flush(ty.0, bits)) || may_flush(*result, a);
            // A device may narrow by way of `float`, and round twice.
            let is_open = is_open || ((ty.0, *result) == (F64, F16) && case[0] % (1 << 29) != 0);
            a != b && !is_open && !(result.is_float() && agree(*result, result.decode(a), result.decode(b)))
        };
        if let Some((case, [folded, computed])) = cases.iter().zip(results).find(differs) {
            faults.push(format!("{}: {text} of {case:x?} folds to {folded:x}, and the device has {computed:x}", ty.1));
        }
    }
    faults
}

fn listed(scalar: Scalar, lists: &[(bool, &str)]) -> Vec<(Scalar, String)> {
    lists.iter().filter(|list| list.0).flat_map(|list| list.1.split("; ")).map(|text| (scalar, text.into())).collect()
}

fn both_nan(_: Scalar, a: f64, b: f64) -> bool {
    a.is_nan() && b.is_nan()
}

#[test]
#[ignore = "needs spirv-val and a device"]
fn exact_operations_fold_to_the_bits_of_the_device() {
    let mut faults = Vec::new();
    for ty @ (scalar, ..) in TYPES {
        let lists = [
            (true, ALL_NUMBERS),
            (scalar.is_integer(), INTEGERS),
            (scalar.is_signed(), SIGNED),
            (scalar.is_integer() && scalar.bits() == 32, WORDS),
            (scalar.is_float(), FLOATS),
        ];
        let mut expressions = listed(scalar, &lists);
        let (defined, to_integers): (Vec<_>, Vec<_>) =
            TYPES.iter().partition(|to| scalar.is_integer() || to.0.is_float());
        expressions.extend(defined.iter().map(|&&(to, name, _)| (to, format!("{name}(A)"))));
        faults.extend(check(ty, &expressions, |rng| edgy(rng, scalar), both_nan));
        if scalar.is_float() {
            let mut expressions = listed(scalar, &[(true, ORDERED)]);
            for &(to, name, _) in to_integers {
                let most = 2f64.powi(to.bits().min(16) as i32 - 1) - 32.0;
                let least = if to.is_signed() { -most } else { 0.0 };
                expressions.push((to, format!("{name}(clamp(A, T({least:?}), T({most:?})))")));
            }
            let number =
                |rng: &mut Rng| std::iter::repeat_with(|| edgy(rng, scalar)).find(|&it| !scalar.decode(it).is_nan());
            // Either zero is the lesser.
            faults.extend(check(ty, &expressions, |rng| number(rng).unwrap(), |_, a, b| a == b));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs spirv-val and a device"]
fn rounded_operations_fold_to_about_the_values_of_the_device() {
    let mut faults = Vec::new();
    for ty @ (scalar, ..) in TYPES.into_iter().filter(|ty| ty.0.is_float()) {
        let expressions = listed(scalar, &[(true, ROUNDED), (scalar != F64, TRANSCENDENTAL)]);
        let is_near = |scalar, a: f64, b: f64| {
            let tolerance = [1.5e-2, 1e-3, 1e-9][scalar as usize - F16 as usize];
            (a - b).abs() <= tolerance * a.abs().max(1.0)
        };
        faults.extend(check(ty, &expressions, |rng| scalar.encode(0.25 + 3.75 * rng.f64()), is_near));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
