//! Literal numbers, spelled so that `spirv-as` reads the same bits back.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Integer {
        width: u32,
        signed: bool,
    },
    /// `encoding` is the grammar's name, and empty for IEEE 754.
    Float {
        width: u32,
        encoding: &'static str,
    },
}

impl Format {
    pub const WORD: Format = Format::Integer { width: 32, signed: false };
    pub const FLOAT: Format = Format::Float { width: 32, encoding: "" };

    pub fn width(self) -> u32 {
        let (Format::Integer { width, .. } | Format::Float { width, .. }) = self;
        width
    }

    pub fn is_known(self) -> bool {
        (1..=64).contains(&self.width())
    }

    /// The widths of a float's exponent and fraction.
    fn fields(self) -> Option<(u32, u32)> {
        let Format::Float { width, encoding } = self else { return None };
        Some(match (width, encoding) {
            (16, "") => (5, 10),
            (32, "") => (8, 23),
            (64, "") => (11, 52),
            (16, "BFloat16KHR") => (8, 7),
            (8, "Float8E4M3EXT") => (4, 3),
            (8, "Float8E5M2EXT") => (5, 2),
            (6, "Float6E2M3EXT") => (2, 3),
            (6, "Float6E3M2EXT") => (3, 2),
            (4, "Float4E2M1EXT") => (2, 1),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Number {
    pub format: Format,
    pub bits: u64,
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Number { format, bits } = *self;
        match (format, format.fields()) {
            (Format::Integer { width: ..=32, signed: true }, _) => write!(f, "{}", bits as i32),
            (Format::Integer { signed: true, .. }, _) => write!(f, "{}", bits as i64),
            (Format::Integer { .. }, _) => write!(f, "{bits}"),
            (_, Some((8, 23))) if is_plain(f32::from_bits(bits as u32).classify()) => {
                decimal(f, f32::from_bits(bits as u32).into(), 9)
            }
            (_, Some((11, 52))) if is_plain(f64::from_bits(bits).classify()) => decimal(f, f64::from_bits(bits), 17),
            // `spirv-as` misreads the subnormal numbers of the formats below a byte.
            (Format::Float { width: width @ ..8, .. }, Some((_, fraction)))
                if (1..1 << fraction).contains(&(bits & !(1 << (width - 1)))) =>
            {
                write!(f, "!{bits}")
            }
            (_, Some((exponent, fraction))) => hexadecimal(f, bits, exponent, fraction),
            (Format::Float { encoding: "Float8UnsignedE8M0EXT", .. }, _) if bits < 0xff => {
                write!(f, "0x1p{:+}", bits as i32 - 127)
            }
            (Format::Float { encoding: "MXInt8EXT", .. }, _) if bits != 0x80 => {
                hexadecimal(f, (f64::from(bits as i8) / 64.0).to_bits(), 11, 52)
            }
            // The assembler's way to give a word as it is.
            (_, None) => write!(f, "!{bits}"),
        }
    }
}

fn is_plain(class: std::num::FpCategory) -> bool {
    matches!(class, std::num::FpCategory::Zero | std::num::FpCategory::Normal)
}

fn without_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

/// C's `%.Ng`.
fn decimal(f: &mut fmt::Formatter, value: f64, digits: i32) -> fmt::Result {
    let scientific = format!("{value:.0$e}", digits as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
    let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
    if (-4..digits).contains(&exponent) {
        f.write_str(without_zeros(&format!("{value:.0$}", (digits - 1 - exponent) as usize)))
    } else {
        write!(f, "{}e{exponent:+03}", without_zeros(mantissa))
    }
}

/// A normalized hexadecimal float. Infinities and NaNs keep their exponent, which is one beyond the greatest.
fn hexadecimal(f: &mut fmt::Formatter, bits: u64, exponent_width: u32, width: u32) -> fmt::Result {
    let field = |shift: u32, width: u32| bits >> shift & ((1 << width) - 1);
    let sign = if field(exponent_width + width, 1) == 1 { "-" } else { "" };
    let (mut fraction, biased) = (field(0, width), field(width, exponent_width));
    let mut exponent = biased as i32 - ((1 << (exponent_width - 1)) - 1);
    if biased == 0 {
        let Some(highest) = fraction.checked_ilog2() else { return write!(f, "{sign}0x0p+0") };
        exponent += 1 - (width - highest) as i32;
        fraction = (fraction ^ 1 << highest) << (width - highest);
    }
    let nibbles = width.div_ceil(4);
    let mantissa = format!("1.{:01$x}", fraction << (nibbles * 4 - width), nibbles as usize);
    write!(f, "{sign}0x{}p{exponent:+}", without_zeros(&mantissa))
}
