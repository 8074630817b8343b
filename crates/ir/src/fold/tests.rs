//! The folder's results, against values worked out from the specifications.

use crate::Scalar::{self, *};
use crate::spv::{Op, Std450};
use crate::{Builder, Flags, Member, Name, Operand, Type, TypeKind, Value};

fn numbers(b: &mut Builder, ty: Type, values: &[f64]) -> Value {
    if ty.is_scalar() {
        return b.number(ty.scalar().unwrap(), values[0]);
    }
    let stride = if ty.is_matrix() { ty.rows() as usize } else { 1 };
    let parts: Vec<Operand> = values.chunks(stride).map(|part| numbers(b, ty.part(), part).into()).collect();
    b.op(Op::CompositeConstruct, ty, &parts)
}

type Literal<'a> = (Type, &'a [f64]);

#[track_caller]
fn check(op: Op, operands: &[Literal], (ty, expected): Literal) {
    let b = &mut Builder::default();
    let operands: Vec<Operand> = operands.iter().map(|&(ty, values)| numbers(b, ty, values).into()).collect();
    let (result, expected) = (b.op(op, ty, &operands), numbers(b, ty, expected));
    assert!(b[expected].is_constant());
    assert_eq!(crate::dump::operand(b, result.into()), crate::dump::operand(b, expected.into()), "{op:?}");
    assert_eq!(result, expected);
}

fn v(scalar: Scalar, values: &[f64]) -> Literal<'_> {
    (Type::vector(scalar, values.len() as u32), values)
}

fn m(columns: u32, values: &[f64]) -> Literal<'_> {
    (Type::matrix(F32, columns, values.len() as u32 / columns), values)
}

#[test]
fn small_types_round_trip_and_round_ties_to_even() {
    for scalar in [F16, BF16, E4M3, E5M2, E2M1, E2M3, E3M2, MXInt8] {
        for bits in 0..scalar.mask() >> 1 {
            let (low, high) = (scalar.decode(bits), scalar.decode(bits + 1));
            if high.is_finite() {
                let tie = (low + high) / 2.0;
                let rounded = [low, tie.next_down(), tie, tie.next_up()].map(|value| scalar.encode(value));
                assert_eq!(rounded, [bits, bits, bits + bits % 2, bits + 1], "{scalar:?}");
                assert_eq!(scalar.decode(scalar.encode(-high)), -high);
            }
        }
    }
    assert!((0..=255).all(|bits| UE8M0.encode(UE8M0.decode(bits)) == bits));
}

#[test]
fn encodings_have_their_limits() {
    let limits = [(F16, 65504.0, -24), (E4M3, 448.0, -9), (E5M2, 57344.0, -16), (E2M1, 6.0, -1), (E2M3, 7.5, -3)];
    for (scalar, greatest, least) in limits.into_iter().chain([(E3M2, 28.0, -4), (MXInt8, 127.0 / 64.0, -6)]) {
        let finite = (0..=scalar.mask()).map(|bits| scalar.decode(bits)).filter(|value| value.is_finite());
        assert_eq!((finite.fold(0.0, f64::max), scalar.decode(1)), (greatest, 2f64.powi(least)), "{scalar:?}");
    }
    assert_eq!([65519.9, 65520.0, f64::NAN, -0.0].map(|x| F16.encode(x)), [0x7bff, 0x7c00, 0x7e00, 0x8000]);
    assert_eq!([464.0, 465.0, f64::NEG_INFINITY].map(|x| E4M3.encode(x)), [0x7e, 0x7f, 0xff]);
    assert_eq!([0.0, 1.0, -1.0, 1e300, f64::INFINITY].map(|x| UE8M0.encode(x)), [0, 127, 0, 254, 255]);
    assert_eq!([-1.0, -9.0, f64::NAN].map(|x| MXInt8.encode(x)), [0xc0, 0x81, 0]);
    assert_eq!(E2M1.encode(f64::NEG_INFINITY), 0xf);
}

#[test]
fn single_precision_agrees_with_the_host() {
    let mut bits = 1u64;
    for _ in 0..100_000 {
        bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let (wide, narrow) = (f64::from_bits(bits), f32::from_bits((bits >> 32) as u32));
        for value in [wide, f64::from(narrow) * 1.000_000_04].into_iter().filter(|value| !value.is_nan()) {
            assert_eq!(F32.encode(value), (value as f32).to_bits().into());
        }
        assert!(narrow.is_nan() || F32.decode(bits >> 32) == f64::from(narrow));
        assert_eq!(F32.encode_integer((bits as i64).into()), (bits as i64 as f32).to_bits().into());
    }
    assert_eq!(F32.encode_integer((1 << 60) + (1 << 36) + 1), F32.encode(2f64.powi(60)) + 1);
}

#[test]
fn subnormal_floats_and_doubles_fold_as_the_host_computes() {
    for (a, b) in [(3e-45, 1e-45), (1.1e-38, -1.2e-38), (1e-20, 3e-21), (7e-42, 1e3), (-1e-45, 0.5f32)] {
        for (op, result) in [(Op::FAdd, a + b), (Op::FSub, a - b), (Op::FMul, a * b), (Op::FDiv, a / b)] {
            check(op, &[v(F32, &[a.into()]), v(F32, &[b.into()])], v(F32, &[result.into()]));
        }
    }
    for (a, b) in [(1.5e-323, 5e-324), (2.2e-308, -2.3e-308), (1e-160, 3e-161), (-5e-324, 0.5f64)] {
        for (op, result) in [(Op::FAdd, a + b), (Op::FSub, a - b), (Op::FMul, a * b), (Op::FDiv, a / b)] {
            check(op, &[v(F64, &[a]), v(F64, &[b])], v(F64, &[result]));
        }
    }
}

#[test]
fn integers() {
    let (min, max) = (i32::MIN.into(), i32::MAX.into());
    check(Op::SDiv, &[v(I32, &[-7., -5., min]), v(I32, &[2., 0., -1.])], v(I32, &[-3., max, min]));
    check(Op::SMod, &[v(I32, &[-5., 5., 5., min]), v(I32, &[3., -3., 0., -1.])], v(I32, &[1., -1., 5., 0.]));
    check(Op::UDiv, &[v(U8, &[200., 1.]), v(U8, &[3., 0.])], v(U8, &[66., 255.]));
    check(Op::IMul, &[v(I16, &[300.]), v(I16, &[300.])], v(I16, &[24464.]));
    check(Op::ShiftRightArithmetic, &[v(I32, &[-8., -8.]), v(U8, &[2., 33.])], v(I32, &[-2., -4.]));
    check(Op::SConvert, &[v(I8, &[-2.])], v(U32, &[4294967294.]));
    check(Op::ULessThan, &[v(I32, &[-1., 0.]), v(I32, &[1., 1.])], v(Bool, &[0., 1.]));
    check(Op::BitFieldSExtract, &[v(I32, &[112., 48.]), v(I32, &[4.]), v(I32, &[3.])], v(I32, &[-1., 3.]));
    check(Op::BitFieldInsert, &[v(U32, &[255.]), v(U32, &[9.]), v(I32, &[2.]), v(I32, &[3.])], v(U32, &[231.]));
    check(Op::BitReverse, &[v(U16, &[3.])], v(U16, &[49152.]));
    check(Std450::FindSMsb.op(), &[v(I32, &[0., -1., -5., 8.])], v(I32, &[-1., -1., 2., 3.]));
    check(Std450::FindILsb.op(), &[v(U32, &[0., 12.])], v(I32, &[-1., 2.]));
    check(Op::ConvertFToS, &[v(F32, &[-1.9, 1e20, f64::NAN])], v(I32, &[-1., min, min]));
    check(Op::ConvertFToU, &[v(F32, &[-1.5, 1e20, 5e9])], v(U32, &[4294967295., 0., 705032704.]));
}

#[test]
fn floats_round_at_every_step() {
    check(Op::FAdd, &[v(F16, &[2048., 2050.]), v(F16, &[1., 1.])], v(F16, &[2048., 2052.]));
    check(Op::Dot, &[v(F16, &[2048., 1., 1.]), v(F16, &[1., 1., 1.])], v(F16, &[2048.]));
    check(Op::FMod, &[v(F32, &[-1., 5.5]), v(F32, &[3., -2.])], v(F32, &[2., -0.5]));
    check(Op::QuantizeToF16, &[v(F32, &[2049., 1e-6, 1e6])], v(F32, &[2048., 0., f64::INFINITY]));
    check(Op::FUnordNotEqual, &[v(F32, &[f64::NAN, 1.]), v(F32, &[f64::NAN, 1.])], v(Bool, &[1., 0.]));
    check(Op::Fwidth, &[v(F16, &[3.])], v(F16, &[0.]));
    check(Std450::RoundEven.op(), &[v(F32, &[2.5, 3.5])], v(F32, &[2., 4.]));
    check(Std450::SmoothStep.op(), &[v(F32, &[1.]), v(F32, &[5.]), v(F32, &[2.])], v(F32, &[0.15625]));
    check(Std450::Ldexp.op(), &[v(F16, &[3.]), v(I32, &[-2.])], v(F16, &[0.75]));
    // The product is a tie, and only the tiny addend says which way it goes.
    let (factor, tiny) = ([1. + 2f64.powi(-12)], [2f64.powi(-100)]);
    let above = [1. + 2f64.powi(-11) + 2f64.powi(-23)];
    check(Std450::Fma.op(), &[v(F32, &factor), v(F32, &factor), v(F32, &tiny)], v(F32, &above));
}

#[test]
fn vectors_and_matrices() {
    let wide = m(3, &[1., 2., 3., 4., 5., 6.]);
    check(Op::MatrixTimesVector, &[wide, v(F32, &[1., 10., 100.])], v(F32, &[531., 642.]));
    check(Op::VectorTimesMatrix, &[v(F32, &[1., 10.]), wide], v(F32, &[21., 43., 65.]));
    check(Op::MatrixTimesMatrix, &[m(2, &[0., 1., 2., 0.]), wide], m(3, &[4., 1., 8., 3., 12., 5.]));
    check(Op::Transpose, &[wide], m(2, &[1., 3., 5., 2., 4., 6.]));
    check(Op::OuterProduct, &[v(F32, &[1., 2.]), v(F32, &[1., 3., 5.])], m(3, &[1., 2., 3., 6., 5., 10.]));
    let square = m(3, &[1., 2., 3., 0., 1., 4., 5., 6., 0.]);
    check(Std450::Determinant.op(), &[square], v(F32, &[1.]));
    check(Std450::MatrixInverse.op(), &[square], m(3, &[-24., 18., 5., 20., -15., -4., -5., 4., 1.]));
    check(Std450::Cross.op(), &[v(F32, &[1., 2., 3.]), v(F32, &[4., 5., 6.])], v(F32, &[-3., 6., -3.]));
    check(Std450::Distance.op(), &[v(F32, &[4., 6.]), v(F32, &[1., 2.])], v(F32, &[5.]));
    check(Std450::Reflect.op(), &[v(F32, &[1., -1.]), v(F32, &[0., 1.])], v(F32, &[1., 1.]));
    check(Op::Select, &[v(Bool, &[1., 0.]), v(I8, &[1., 2.]), v(I8, &[3., 4.])], v(I8, &[1., 4.]));
    check(Op::All, &[v(Bool, &[1., 0.])], v(Bool, &[0.]));
    check(Op::CompositeConstruct, &[v(I32, &[1., 2.]), v(I32, &[3.])], v(I32, &[1., 2., 3.]));
}

#[test]
fn packing() {
    check(Op::Bitcast, &[v(U8, &[1., 2., 3., 4.])], v(U16, &[513., 1027.]));
    check(Op::Bitcast, &[v(U32, &[0x4000_3c00.into()])], v(F16, &[1., 2.]));
    check(Std450::PackHalf2x16.op(), &[v(F32, &[1., 2.])], v(U32, &[0x4000_3c00.into()]));
    check(Std450::PackSnorm4x8.op(), &[v(F32, &[-2., 0., 0.25, 1.])], v(U32, &[0x7f20_0081.into()]));
    check(Std450::UnpackSnorm2x16.op(), &[v(U32, &[0x7fff_8000.into()])], v(F32, &[-1., 1.]));
    check(Std450::UnpackDouble2x32.op(), &[v(F64, &[1.])], v(U32, &[0., 0x3ff0_0000.into()]));
}

#[test]
fn aggregates() {
    let b = &mut Builder::default();
    let id = b.types.declare_struct(Name::default(), None);
    b.types.define_struct(id, [Type::F32, Type::I32].map(|ty| Member::new(Name::default(), ty)));
    let (pair, twelve, four, two) = (b.types.get_struct(id).ty, b.number(F32, 12.), b.i32(4), b.u32(2));
    let split = b.unary(Std450::FrexpStruct.op(), pair, twelve);
    assert_eq!([b.extract(split, 0), b.extract(split, 1)], [b.number(F32, 0.75), four]);

    let ty = b.array(pair, Some(two));
    let array = b.binary(Op::CompositeConstruct, ty, split, split);
    let path = [Operand::literal(1), Operand::literal(0)];
    let changed = b.op(Op::CompositeInsert, ty, &[twelve.into(), array.into(), path[0], path[1]]);
    assert_eq!(b.op(Op::CompositeExtract, Type::F32, &[changed.into(), path[0], path[1]]), twelve);
    assert_eq!(b.extract(changed, 0), split);

    let length = b.u32(9);
    let long = b.types.intern(TypeKind::LongVector { component: I32, length, cooperative: false });
    let filled = b.splat(long, four);
    let sum = b.binary(Op::IAdd, long, filled, filled);
    assert_eq!(b.extract(sum, 8), b.i32(8));
    assert!(b.code.is_empty());
}

#[test]
fn specialization() {
    let b = &mut Builder::default();
    let (n, one) = (b.specialization_constant(I32, 3), b.i32(1));
    let mut chain = n;
    for _ in 0..10_000 {
        let same = b.binary(Op::BitwiseOr, Type::I32, chain, chain);
        chain = b.binary(Op::IAdd, Type::I32, same, one);
    }
    assert_eq!((b[chain].flags, b.default_integer(chain)), (Flags::SPECIALIZATION, Some(10_003)));

    let (ivec2, ivec3) = (Type::vector(I32, 2), Type::vector(I32, 3));
    let vector = b.binary(Op::CompositeConstruct, ivec2, n, one);
    assert_eq!(b.extract(vector, 0), n);
    let negated = b.unary(Op::SNegate, ivec2, vector);
    let longer = b.binary(Op::CompositeConstruct, ivec3, one, negated);
    let part = b.extract(longer, 1);
    assert_eq!((b.operands(longer).len(), b[part].op, b.default_integer(part)), (3, Op::CompositeExtract, Some(-3)));
    let unsigned = b.convert(part, U16);
    assert_eq!(b.default_integer(unsigned), Some(65533));
    assert!(b.code.is_empty());
    assert_eq!(b.fold(Op::ConvertSToF, Type::F32, &[n.into()]), None);
    assert_eq!(b.fold(Op::IAdd, ivec2, &[n.into(), vector.into()]), None);
}

#[test]
fn any_operands_give_the_asked_type_or_nothing() {
    let b = &mut Builder::default();
    let types = [Type::BOOL, Type::I32, Type::of(U64), Type::F32, Type::vector(F32, 2), Type::matrix(F32, 2, 2)];
    let mut pool: Vec<Operand> =
        types.iter().map(|&ty| numbers(b, ty, &[-1.; 4][..(ty.rows() * ty.columns()) as usize]).into()).collect();
    pool.extend([b.null(types[4]).into(), b.specialization_constant(I32, 0).into(), Operand::literal(7)]);
    let ops = (Op::VectorExtractDynamic.0..=Op::FwidthCoarse.0).map(Op).chain((1..=81).map(|n| Std450(n).op()));
    for op in ops {
        for ty in types.into_iter().chain([Type::ERROR]) {
            for (&x, &y) in pool.iter().flat_map(|x| pool.iter().map(move |y| (x, y))) {
                for count in 0..=4 {
                    let result = b.fold(op, ty, &[x, y, y, x][..count]);
                    assert!(result.is_none_or(|result| b[result].ty == ty && b[result].is_static()));
                }
            }
        }
    }
}
