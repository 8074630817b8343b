//! The rows of the subgroup operations. Their operands are those that follow the scope and the group operation.

use halfshade_ir::spv::Op;

use super::{Row, Sign, call, helper, rows, template};

pub fn is_wave(op: Op) -> bool {
    (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op) || op == Op::GroupNonUniformRotateKHR
}

/// The body of a function in which every lane visits the active lanes that it `$takes`. HLSL scans only sums and
/// products, and has no clusters.
macro_rules! visit {
    ($takes:literal, $identity:literal, $join:literal) => {
        concat!(
            "uint4 active = WaveActiveBallot(true);\n$A result = ",
            $identity,
            ";\nfor (uint lane = 0; lane < WaveGetLaneCount(); lane++) {\n",
            "    $A other = WaveReadLaneAt(a, lane);\n",
            "    if (((active[lane / 32] >> (lane % 32)) & 1u) != 0",
            $takes,
            ") {\n        result = ",
            $join,
            ";\n    }\n}\nreturn result;"
        )
    };
}

/// A body that uses an intrinsic, if there is one. In its SPIR-V, DXC 1.8 declares NVIDIA's partitioned subgroups
/// beside any of them, and other devices refuse such a module. Whoever prevents that defines `NATIVE_WAVES`.
macro_rules! body {
    ($visit:expr) => {
        $visit
    };
    ($visit:expr, $native:literal) => {
        concat!("#if !defined(__spirv__) || defined(NATIVE_WAVES)\nreturn ", $native, ";\n#else\n", $visit, "\n#endif")
    };
}

/// The rows of a reduction by SPIR-V's group operations: the whole, the inclusive and exclusive scans, and clusters.
macro_rules! reduction {
    ($stem:literal, $identity:literal, $join:literal, $whole:literal $(, $inclusive:literal, $exclusive:literal)?) => {
        [
            helper(concat!("wave_", $stem), body!(visit!("", $identity, $join), $whole)),
            helper(
                concat!("wave_inclusive_", $stem),
                body!(visit!(" && lane <= WaveGetLaneIndex()", $identity, $join) $(, $inclusive)?),
            ),
            helper(
                concat!("wave_exclusive_", $stem),
                body!(visit!(" && lane < WaveGetLaneIndex()", $identity, $join) $(, $exclusive)?),
            ),
            helper(concat!("wave_clustered_", $stem), visit!(" && lane / b == WaveGetLaneIndex() / b", $identity, $join)),
        ]
    };
}

const fn all(mut rows: [Row; 4], sign: Sign) -> [Row; 4] {
    let mut index = 0;
    while index < rows.len() {
        rows[index] = Row { sign, signed_operands: 1, takes_doubles: true, ..rows[index] };
        index += 1;
    }
    rows
}

const SUM: [Row; 4] =
    reduction!("sum", "($A)0", "result + other", "WaveActiveSum(a)", "WavePrefixSum(a) + a", "WavePrefixSum(a)");
const PRODUCT: [Row; 4] = reduction!(
    "product",
    "($A)1",
    "result * other",
    "WaveActiveProduct(a)",
    "WavePrefixProduct(a) * a",
    "WavePrefixProduct(a)"
);
const MIN: [Row; 4] = reduction!("min", "($A)$H", "min(result, other)", "WaveActiveMin(a)");
const MAX: [Row; 4] = reduction!("max", "($A)$L", "max(result, other)", "WaveActiveMax(a)");
// The bitwise intrinsics take no 16-bit integers.
const AND: [Row; 4] = reduction!("and", "~($A)0u", "result & other", "($T)WaveActiveBitAnd(($W)a)");
const OR: [Row; 4] = reduction!("or", "($A)0u", "result | other", "($T)WaveActiveBitOr(($W)a)");
const XOR: [Row; 4] = reduction!("xor", "($A)0u", "result ^ other", "($T)WaveActiveBitXor(($W)a)");
const EVERY: [Row; 4] = reduction!("and", "($A)true", "and(result, other)", "$T(WaveActiveBitAnd($U(a)))");
const SOME: [Row; 4] = reduction!("or", "($A)false", "or(result, other)", "$T(WaveActiveBitOr($U(a)))");
const ODD: [Row; 4] = reduction!("xor", "($A)false", "result != other", "$T(WaveActiveBitXor($U(a)))");

/// Statements that end in the mask of the lanes below `$count`, with `$before` ahead of that expression.
macro_rules! lanes_below {
    ($count:literal, $before:literal) => {
        concat!(
            "uint4 count = uint4(clamp(int(",
            $count,
            ") - int4(0, 32, 64, 96), 0, 32));\n",
            $before,
            "select(count == 32, (uint4)~0u, ((uint4)1u << count) - 1u);"
        )
    };
}

/// The bits of a ballot below lane `$count`, as `bits`.
macro_rules! below {
    ($stem:literal, $count:literal, $rest:literal) => {
        helper($stem, concat!(lanes_below!($count, "uint4 bits = a & "), "\n", $rest))
    };
}

const BIT_COUNTS: [Row; 3] = [
    below!("ballot_count", "WaveGetLaneCount()", "return dot(countbits(bits), (uint4)1u);"),
    below!("ballot_inclusive_count", "WaveGetLaneIndex() + 1", "return dot(countbits(bits), (uint4)1u);"),
    below!("ballot_exclusive_count", "WaveGetLaneIndex()", "return dot(countbits(bits), (uint4)1u);"),
];

/// The mask of the lanes below `a`.
pub const LANES_BELOW: &Row = &helper("lanes_below", lanes_below!("a", "return "));

/// The row of an operation that has a group operation.
pub fn grouped(op: Op, operation: u32) -> Option<&'static Row> {
    let rows: &[Row] = match op {
        Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd => &const { all(SUM, Sign::Wrapping) },
        Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => &const { all(PRODUCT, Sign::Wrapping) },
        Op::GroupNonUniformFMin => &const { all(MIN, Sign::Any) },
        Op::GroupNonUniformSMin => &const { all(MIN, Sign::Signed) },
        Op::GroupNonUniformUMin => &const { all(MIN, Sign::Unsigned) },
        Op::GroupNonUniformFMax => &const { all(MAX, Sign::Any) },
        Op::GroupNonUniformSMax => &const { all(MAX, Sign::Signed) },
        Op::GroupNonUniformUMax => &const { all(MAX, Sign::Unsigned) },
        Op::GroupNonUniformBitwiseAnd => &const { all(AND, Sign::Unsigned) },
        Op::GroupNonUniformBitwiseOr => &const { all(OR, Sign::Unsigned) },
        Op::GroupNonUniformBitwiseXor => &const { all(XOR, Sign::Unsigned) },
        Op::GroupNonUniformLogicalAnd => &EVERY,
        Op::GroupNonUniformLogicalOr => &SOME,
        Op::GroupNonUniformLogicalXor => &ODD,
        Op::GroupNonUniformBallotBitCount => &BIT_COUNTS,
        _ => return None,
    };
    rows.get(operation as usize)
}

pub fn quad_swap(direction: u64) -> Option<&'static Row> {
    static SWAPS: [Row; 3] = [
        template("QuadReadAcrossX($0)").doubles(),
        template("QuadReadAcrossY($0)").doubles(),
        template("QuadReadAcrossDiagonal($0)").doubles(),
    ];
    SWAPS.get(direction as usize)
}

pub const CLUSTERED_ROTATE: &Row = &helper(
    "wave_clustered_rotate",
    "uint own = WaveGetLaneIndex();\nreturn WaveReadLaneAt(a, own - own % c + (own + b) % c);",
)
.doubles();

rows! {
    /// The row of any other operation.
    pub fn plain(Op) {
        GroupNonUniformElect => call("WaveIsFirstLane"),
        GroupNonUniformAll => call("WaveActiveAllTrue"),
        GroupNonUniformAny => call("WaveActiveAnyTrue"),
        GroupNonUniformAllEqual => template("all(WaveActiveAllEqual($0))").doubles(),
        GroupNonUniformBroadcast | GroupNonUniformShuffle => call("WaveReadLaneAt").doubles(),
        GroupNonUniformBroadcastFirst => call("WaveReadLaneFirst").doubles(),
        GroupNonUniformShuffleXor => template("WaveReadLaneAt($0, WaveGetLaneIndex() ^ %1)").doubles(),
        GroupNonUniformShuffleUp => template("WaveReadLaneAt($0, WaveGetLaneIndex() - %1)").doubles(),
        GroupNonUniformShuffleDown => template("WaveReadLaneAt($0, WaveGetLaneIndex() + %1)").doubles(),
        GroupNonUniformRotateKHR => template("WaveReadLaneAt($0, (WaveGetLaneIndex() + %1) % WaveGetLaneCount())").doubles(),
        GroupNonUniformQuadBroadcast => call("QuadReadLaneAt").doubles(),
        GroupNonUniformBallot => call("WaveActiveBallot"),
        GroupNonUniformInverseBallot => helper(
            "ballot_own_bit",
            "uint own = WaveGetLaneIndex();\nreturn ((a[own / 32] >> (own % 32)) & 1u) != 0;"
        ),
        GroupNonUniformBallotBitExtract => helper("ballot_bit", "return ((a[b / 32] >> (b % 32)) & 1u) != 0;"),
        // "Not found" has every bit set, and stays so.
        GroupNonUniformBallotFindLSB => below!(
            "ballot_first",
            "WaveGetLaneCount()",
            "uint4 at = firstbitlow(bits) | uint4(0, 32, 64, 96);\nreturn min(min(at.x, at.y), min(at.z, at.w));"
        ),
        GroupNonUniformBallotFindMSB => below!(
            "ballot_last",
            "WaveGetLaneCount()",
            "int4 at = int4(firstbithigh(bits) | uint4(0, 32, 64, 96));\nreturn max(max(at.x, at.y), max(at.z, at.w));"
        ),
    }
}
