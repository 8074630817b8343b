//! Scalar types, and sets of them.

/// A Boolean, integer or floating-point type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    BF16,
    E4M3,
    E5M2,
    E2M1,
    E2M3,
    E3M2,
    UE8M0,
    MXInt8,
}

use Scalar::*;

impl Scalar {
    /// Every scalar type, indexed by its discriminant.
    pub const ALL: [Scalar; 20] =
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, BF16, E4M3, E5M2, E2M1, E2M3, E3M2, UE8M0, MXInt8];

    /// The width. A Boolean counts as the 32 bits that it takes in a buffer.
    pub const fn bits(self) -> u32 {
        match self {
            E2M1 => 4,
            E2M3 | E3M2 => 6,
            I8 | U8 | E4M3 | E5M2 | UE8M0 | MXInt8 => 8,
            I16 | U16 | F16 | BF16 => 16,
            Bool | I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    /// The bits that a value of this type may have set.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub const fn is_integer(self) -> bool {
        ScalarSet::INTEGERS.has(self)
    }

    /// Whether this is a signed integer type.
    pub const fn is_signed(self) -> bool {
        ScalarSet::SIGNED.has(self)
    }

    /// Whether this is a floating-point type, of any encoding.
    pub const fn is_float(self) -> bool {
        self as u8 >= F16 as u8
    }

    /// The integer type of a width of 8, 16, 32 or 64 bits.
    pub const fn integer(bits: u32, signed: bool) -> Scalar {
        Scalar::ALL[(bits.div_ceil(8).trailing_zeros() * 2 + if signed { 1 } else { 2 }) as usize]
    }

    /// The type in which a small one is computed where it has no arithmetic of its own.
    pub fn with_32_bits(self) -> Scalar {
        if self.is_float() { Scalar::F32 } else { Scalar::integer(32, self.is_signed()) }
    }

    /// The bits of a value as a user writes it in a setting: a number, `true` or `false`.
    pub fn parse(self, text: &str) -> Option<u64> {
        if self.is_float() {
            return text.parse().ok().map(|number| self.encode(number));
        }
        let number = match (text, text.strip_prefix("0x")) {
            ("true" | "false", _) if self == Bool => (text == "true").into(),
            (_, Some(digits)) => i128::from_str_radix(digits, 16).ok()?,
            _ => text.parse().ok()?,
        };
        let bits = number as u64 & if self == Bool { 1 } else { self.mask() };
        (self.to_i128(bits) == number).then_some(bits)
    }

    /// The value of an integer of this type with these bits.
    pub const fn to_i128(self, bits: u64) -> i128 {
        let unused = 64 - self.bits();
        if self.is_signed() { ((bits << unused) as i64 >> unused) as i128 } else { bits as i128 }
    }
}

/// A set of scalar types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScalarSet(u32);

impl ScalarSet {
    pub const EMPTY: ScalarSet = ScalarSet(0);
    pub const SIGNED: ScalarSet = ScalarSet::of(&[I8, I16, I32, I64]);
    pub const UNSIGNED: ScalarSet = ScalarSet::of(&[U8, U16, U32, U64]);
    pub const INTEGERS: ScalarSet = ScalarSet::SIGNED.or(ScalarSet::UNSIGNED);
    /// The IEEE types, which alone have arithmetic.
    pub const FLOATS: ScalarSet = ScalarSet::of(&[F16, F32, F64]);
    /// The floating-point types that are only stored, converted and multiplied as matrices.
    pub const ENCODED: ScalarSet = ScalarSet::of(&[BF16, E4M3, E5M2, E2M1, E2M3, E3M2, UE8M0, MXInt8]);
    /// The types that a shader may keep in buffers without being able to compute with them.
    pub const SMALL: ScalarSet = ScalarSet::of(&[I8, U8, I16, U16, F16]);

    pub const fn of(scalars: &[Scalar]) -> ScalarSet {
        match scalars {
            [] => ScalarSet::EMPTY,
            [first, rest @ ..] => ScalarSet::one(*first).or(ScalarSet::of(rest)),
        }
    }

    pub const fn one(scalar: Scalar) -> ScalarSet {
        ScalarSet(1 << scalar as u32)
    }

    pub const fn has(self, scalar: Scalar) -> bool {
        self.0 >> scalar as u32 & 1 != 0
    }

    pub const fn or(self, other: ScalarSet) -> ScalarSet {
        ScalarSet(self.0 | other.0)
    }

    pub const fn and(self, other: ScalarSet) -> ScalarSet {
        ScalarSet(self.0 & other.0)
    }

    pub const fn without(self, other: ScalarSet) -> ScalarSet {
        ScalarSet(self.0 & !other.0)
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Scalar> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let scalar = *Scalar::ALL.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(scalar)
        })
    }
}
