//! The rows of GLSL.std.450, and of the matrix operations whose text depends on the size.

use halfshade_ir::Type;
use halfshade_ir::spv::{Op, Std450};

use super::{Row, call, helper, rows, template};

/// `frexp` drops the sign in DXIL, so the fields are taken apart by hand. A 16-bit float is exact as a 32-bit one.
const FREXP: &str = "\
$U bits = asuint($F(a));
$I exponent = $I((bits >> 23) & 255u);
$A fraction = $A(asfloat((bits & 0x807fffffu) | 0x3f000000u));
$T result = {select(exponent == 0, a, fraction), select(exponent == 0, ($I)0, exponent - 126)};
return result;";

rows! {
    pub(super) fn row_of(Std450) {
        Round | RoundEven => call("round"),
        Trunc => call("trunc"),
        Floor => call("floor"),
        Ceil => call("ceil"),
        Fract => call("frac"),
        FAbs => call("abs").doubles(),
        SAbs => call("abs").signed(),
        // `sign` yields an `int`.
        FSign => template("$T(sign($0))").doubles(),
        SSign => template("$T(clamp($0, ($A)-1, ($A)1))").signed(),
        Radians => call("radians"),
        Degrees => call("degrees"),
        Sin => call("sin"),
        Cos => call("cos"),
        Tan => call("tan"),
        Asin => call("asin"),
        Acos => call("acos"),
        Atan => call("atan"),
        Atan2 => call("atan2"),
        Sinh => call("sinh"),
        Cosh => call("cosh"),
        Tanh => call("tanh"),
        // In 16 bits, the square would overflow from 256 on.
        Asinh => helper("asinh", "$F x = abs($F(a));\nreturn $T($F(sign(a)) * log(x + sqrt(x * x + 1.0f)));"),
        Acosh => helper("acosh", "$F x = $F(a);\nreturn $T(log(x + sqrt(x * x - 1.0f)));"),
        Atanh => helper("atanh", "$F x = $F(a);\nreturn $T(0.5f * log((1.0f + x) / (1.0f - x)));"),
        Pow => call("pow"),
        Exp => call("exp"),
        Log => call("log"),
        Exp2 => call("exp2"),
        Log2 => call("log2"),
        Sqrt => call("sqrt"),
        InverseSqrt => call("rsqrt"),
        Determinant => call("determinant"),
        ModfStruct => helper("modf", "$T result = {a - trunc(a), trunc(a)};\nreturn result;"),
        FrexpStruct => helper("frexp", FREXP),
        // The power of two alone may overflow where the product does not.
        Ldexp => helper("ldexp", "$I part = $I(b) / 2;\nreturn $T($F(a) * exp2($F(part)) * exp2($F($I(b) - part)));"),
        FMin | NMin => call("min").doubles(),
        FMax | NMax => call("max").doubles(),
        FClamp | NClamp => call("clamp").doubles(),
        SMin => call("min").signed(),
        SMax => call("max").signed(),
        SClamp => call("clamp").signed(),
        UMin => call("min").unsigned(),
        UMax => call("max").unsigned(),
        UClamp => call("clamp").unsigned(),
        FMix => call("lerp"),
        Step => call("step"),
        SmoothStep => call("smoothstep"),
        Fma => call("mad").doubles(),
        Length => call("length"),
        Distance => call("distance"),
        Cross => call("cross"),
        Normalize => call("normalize"),
        // `faceforward` is documented to yield zero where the vectors are at a right angle.
        FaceForward => helper("face_forward", "return dot(c, b) < 0 ? a : -a;"),
        Reflect => call("reflect"),
        Refract => call("refract"),
        FindILsb => template("$T(firstbitlow($0))").unsigned(),
        FindUMsb => template("$T(firstbithigh($0))").unsigned(),
        FindSMsb => template("$T(firstbithigh($0))").signed(),

        PackUnorm4x8 => helper(
            "pack_unorm",
            "uint4 parts = uint4(round(saturate(a) * 255.0f)) << uint4(0, 8, 16, 24);\n\
             return parts.x | parts.y | parts.z | parts.w;"
        ),
        PackSnorm4x8 => helper(
            "pack_snorm",
            "uint4 parts = (asuint(int4(round(clamp(a, -1.0f, 1.0f) * 127.0f))) & 255u) << uint4(0, 8, 16, 24);\n\
             return parts.x | parts.y | parts.z | parts.w;"
        ),
        PackUnorm2x16 => helper(
            "pack_unorm",
            "uint2 parts = uint2(round(saturate(a) * 65535.0f));\nreturn parts.x | (parts.y << 16);"
        ),
        PackSnorm2x16 => helper(
            "pack_snorm",
            "uint2 parts = asuint(int2(round(clamp(a, -1.0f, 1.0f) * 32767.0f)));\n\
             return (parts.x & 0xffffu) | (parts.y << 16);"
        ),
        PackHalf2x16 => helper("pack_half", "uint2 parts = f32tof16(a);\nreturn (parts.x & 0xffffu) | (parts.y << 16);"),
        PackDouble2x32 => helper("pack_double", "return asdouble(a.x, a.y);").unsigned().doubles(),
        UnpackUnorm4x8 => helper("unpack_unorm4", "return float4((a >> uint4(0, 8, 16, 24)) & 255u) / 255.0f;").unsigned(),
        UnpackSnorm4x8 => helper(
            "unpack_snorm4",
            "return max(float4(int4((uint4)a << uint4(24, 16, 8, 0)) >> 24) / 127.0f, -1.0f);"
        ).unsigned(),
        UnpackUnorm2x16 => helper("unpack_unorm2", "return float2(a & 0xffffu, a >> 16) / 65535.0f;").unsigned(),
        UnpackSnorm2x16 => helper("unpack_snorm2", "return max(float2(int2(a << 16, a) >> 16) / 32767.0f, -1.0f);").unsigned(),
        UnpackHalf2x16 => helper("unpack_half", "return f16tof32(uint2(a & 0xffffu, a >> 16));").unsigned(),
        UnpackDouble2x32 => helper("unpack_double", "uint low, high;\nasuint(a, low, high);\nreturn $T(low, high);").doubles(),

        InterpolateAtCentroid => call("EvaluateAttributeCentroid"),
        InterpolateAtSample => call("EvaluateAttributeAtSample"),
        // The offset counts sixteenths of a pixel.
        InterpolateAtOffset => template("EvaluateAttributeSnapped($0, int2(floor(%1 * 16.0f)))"),
    }
}

const INVERSE_2: &str = "return $T(a[1].y, -a[0].y, -a[1].x, a[0].x) / determinant(a);";

const INVERSE_3: &str = "\
$T cofactors = $T(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
return transpose(cofactors) / dot(a[0], cofactors[0]);";

/// The cofactors by way of the cross products of the first three components of each row.
const INVERSE_4: &str = "\
float3 s = cross(a[0].xyz, a[1].xyz), t = cross(a[2].xyz, a[3].xyz);
float3 u = a[0].xyz * a[1].w - a[1].xyz * a[0].w, v = a[2].xyz * a[3].w - a[3].xyz * a[2].w;
float4x4 cofactors = float4x4(
    cross(a[1].xyz, v) + t * a[1].w, -dot(a[1].xyz, t),
    cross(v, a[0].xyz) - t * a[0].w, dot(a[0].xyz, t),
    cross(a[3].xyz, u) + s * a[3].w, -dot(a[3].xyz, s),
    cross(u, a[2].xyz) - s * a[2].w, dot(a[2].xyz, s));
return ($T)(transpose(cofactors) / (dot(s, v) + dot(t, u)));";

const INVERSES: [Row; 3] = [helper("inverse", INVERSE_2), helper("inverse", INVERSE_3), helper("inverse", INVERSE_4)];

const OUTER_PRODUCTS: [Row; 3] = [
    helper("outer_product", "return $T(a * b.x, a * b.y);").doubles(),
    helper("outer_product", "return $T(a * b.x, a * b.y, a * b.z);").doubles(),
    helper("outer_product", "return $T(a * b.x, a * b.y, a * b.z, a * b.w);").doubles(),
];

pub(super) fn by_size(op: Op, ty: Type) -> Option<&'static Row> {
    let rows = match op {
        Op::OuterProduct => &OUTER_PRODUCTS,
        _ if op == Std450::MatrixInverse.op() => &INVERSES,
        _ => return None,
    };
    rows.get((ty.columns() as usize).checked_sub(2)?)
}
