//! The encodings of the floating-point types, and arithmetic that rounds to one of them after every step.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::Scalar;

/// How the magnitudes of a type narrower than `f64` are numbered: an exponent field above a fraction field.
struct Format {
    fraction: u32,
    /// The exponent of the least normal number.
    least_exponent: i32,
    greatest: u64,
    /// What a greater magnitude becomes: infinity, or NaN where there is none, or else `greatest`.
    overflow: u64,
    nan: u64,
}

impl Format {
    const fn ieee(exponent: u32, fraction: u32) -> Format {
        let overflow = ((1 << exponent) - 1) << fraction;
        let least_exponent = 2 - (1 << (exponent - 1));
        Format { fraction, least_exponent, greatest: overflow - 1, overflow, nan: overflow | 1 << (fraction - 1) }
    }

    const fn finite(fraction: u32, least_exponent: i32, greatest: u64) -> Format {
        Format { fraction, least_exponent, greatest, overflow: greatest, nan: greatest }
    }

    #[inline]
    const fn of(scalar: Scalar) -> Format {
        match scalar {
            Scalar::F16 => Format::ieee(5, 10),
            Scalar::BF16 => Format::ieee(8, 7),
            Scalar::E5M2 => Format::ieee(5, 2),
            Scalar::E4M3 => Format { overflow: 0x7f, nan: 0x7f, ..Format::finite(3, -6, 0x7e) },
            Scalar::E2M1 => Format::finite(1, 0, 0x7),
            Scalar::E2M3 => Format::finite(3, 0, 0x1f),
            Scalar::E3M2 => Format::finite(2, -2, 0x1f),
            // It has no zero, so its codes are these magnitudes less one.
            Scalar::UE8M0 => Format { nan: 0x100, ..Format::finite(0, -127, 0xff) },
            // Multiples of 1/64 below 2: the subnormal numbers and the first binade have the same spacing.
            Scalar::MXInt8 => Format { nan: 0, ..Format::finite(6, 0, 0x7f) },
            _ => Format::ieee(8, 23),
        }
    }

    /// The number of the magnitude that is nearest to that of `value`, ties to even.
    #[inline]
    fn nearest(&self, value: f64) -> u64 {
        let bits = value.abs().to_bits();
        let (exponent, significand) = ((bits >> 52) as i32 - 1023, bits & ((1 << 52) - 1) | 1 << 52);
        let binade = exponent.max(self.least_exponent);
        let dropped = (52 - self.fraction + (binade - exponent) as u32).min(63);
        let rounded = (significand + (1 << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
        // The leading bit of a normal number, and any carry, land in the exponent field.
        let magnitude = (((binade - self.least_exponent) as u64) << self.fraction) + rounded;
        if magnitude > self.greatest { self.overflow } else { magnitude }
    }

    #[inline]
    fn value(&self, magnitude: u64) -> f64 {
        let binade = (magnitude >> self.fraction).saturating_sub(1);
        let exponent = binade as i32 + self.least_exponent - self.fraction as i32;
        (magnitude - (binade << self.fraction)) as f64 * f64::from_bits(((exponent + 1023) as u64) << 52)
    }
}

impl Scalar {
    /// The bits of the value of this floating-point type that is nearest to `value`, ties to even. Overflow gives
    /// infinity, or NaN in `E4M3`, or the greatest value in the types that have neither. Every NaN gives the same bits,
    /// since hosts differ in the ones that they compute.
    pub fn encode(self, value: f64) -> u64 {
        if self == Scalar::F64 {
            return if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() };
        }
        let format = Format::of(self);
        let magnitude = if value.is_nan() { format.nan } else { format.nearest(value) };
        let negative = value.is_sign_negative() && !value.is_nan();
        match self {
            Scalar::UE8M0 if negative => 0,
            Scalar::UE8M0 if value.is_infinite() => format.nan - 1,
            Scalar::UE8M0 => magnitude.saturating_sub(1),
            Scalar::MXInt8 if negative => magnitude.wrapping_neg() & 0xff,
            _ => magnitude | u64::from(negative) << (self.bits() - 1),
        }
    }

    /// The value of these bits of this floating-point type.
    pub fn decode(self, bits: u64) -> f64 {
        let (magnitude, negative) = match self {
            Scalar::F64 => return f64::from_bits(bits),
            Scalar::MXInt8 => return f64::from(bits as i8) / 64.0,
            Scalar::UE8M0 => ((bits & 0xff) + 1, false),
            _ => (bits & self.mask() >> 1, bits >> (self.bits() - 1) & 1 != 0),
        };
        let format = Format::of(self);
        let value = match magnitude {
            _ if magnitude <= format.greatest => format.value(magnitude),
            _ if magnitude == format.overflow && magnitude != format.nan => f64::INFINITY,
            _ => f64::NAN,
        };
        if negative { -value } else { value }
    }

    /// The bits of the value of this floating-point type that is nearest to an integer of at most 64 bits.
    pub(super) fn encode_integer(self, value: i128) -> u64 {
        let magnitude = value.unsigned_abs() as u64;
        if self == Scalar::F64 || magnitude >> 53 == 0 {
            return self.encode(value as f64);
        }
        // One sticky bit stands for those that `f64` would round away, so that only `encode` rounds.
        let exact = (magnitude & !0x7ff | u64::from(magnitude & 0x7ff != 0) << 11) as f64;
        self.encode(if value < 0 { -exact } else { exact })
    }
}

/// A value of a floating-point type. `f64` has more than twice the digits of each narrower type, so computing a sum,
/// product, quotient or root in it and rounding again is the same as rounding once.
#[derive(Clone, Copy)]
pub(super) struct Real {
    pub value: f64,
    scalar: Scalar,
}

impl Real {
    pub fn from_bits(scalar: Scalar, bits: u64) -> Real {
        Real { value: scalar.decode(bits), scalar }
    }

    pub fn bits(self) -> u64 {
        self.scalar.encode(self.value)
    }

    /// The value of this one's type that is nearest to `value`.
    pub fn like(self, value: f64) -> Real {
        Real::from_bits(self.scalar, self.scalar.encode(value))
    }

    pub fn sqrt(self) -> Real {
        self.like(libm::sqrt(self.value))
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: Real, addend: Real) -> Real {
        let sum = libm::fma(self.value, factor.value, addend.value);
        if self.scalar == Scalar::F64 || !sum.is_finite() {
            return self.like(sum);
        }
        // The product is exact. Making an inexact sum odd keeps it off the ties of the narrower type.
        let product = self.value * factor.value;
        let part = sum - product;
        let error = (product - (sum - part)) + (addend.value - part);
        self.like(match error {
            _ if error == 0.0 || sum.to_bits() & 1 == 1 => sum,
            _ if error > 0.0 => sum.next_up(),
            _ => sum.next_down(),
        })
    }
}

macro_rules! rounded_operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Real {
            type Output = Real;

            fn $method(self, other: Real) -> Real {
                self.like(self.value.$method(other.value))
            }
        }
    )*};
}

rounded_operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Real {
    type Output = Real;

    fn neg(self) -> Real {
        Real { value: -self.value, ..self }
    }
}
