//! The values of integer and floating-point literals (GLSL 4.60, 4.1.3 and 4.1.4).

use std::cmp::Ordering;

use halfshade_ir::Scalar;
use halfshade_ir::diagnostic::Diagnostic;

use super::Preprocessor;
use crate::table::gate::Dialect;
use crate::table::type_name;
use crate::token::{Number, Token};

const INTEGER_SUFFIXES: [(&str, Scalar); 6] = [
    ("", Scalar::I32),
    ("u", Scalar::U32),
    ("l", Scalar::I64),
    ("ul", Scalar::U64),
    ("s", Scalar::I16),
    ("us", Scalar::U16),
];

const FLOAT_SUFFIXES: [(&str, Scalar); 9] = [
    ("", Scalar::F32),
    ("f", Scalar::F32),
    ("lf", Scalar::F64),
    ("hf", Scalar::F16),
    ("fe2m1", Scalar::E2M1),
    ("fe2m3", Scalar::E2M3),
    ("fe3m2", Scalar::E3M2),
    ("fue8m0", Scalar::UE8M0),
    ("fmxint8", Scalar::MXInt8),
];

/// The value of each hexadecimal digit, and 16 for other bytes. Tables of constants have thousands of such digits.
const DIGITS: [u8; 256] = {
    let (mut digits, mut value) = ([16; 256], 0);
    while value < 16 {
        let digit = b"0123456789abcdef"[value];
        (digits[digit as usize], digits[digit.to_ascii_uppercase() as usize]) = (value as u8, value as u8);
        value += 1;
    }
    digits
};

/// The commonest literals: decimal and hexadecimal `int`s and `uint`s that cannot overflow.
#[inline(always)]
pub(super) fn small_integer(spelling: &[u8]) -> Option<Number> {
    let (scalar, spelling) = match spelling {
        [digit] => return Some(Number { scalar: Scalar::I32, bits: DIGITS[usize::from(*digit)].into() }),
        [rest @ .., b'u'] => (Scalar::U32, rest),
        _ => (Scalar::I32, spelling),
    };
    let (radix, digits) = match spelling {
        [b'0', b'x', digits @ ..] if (1..=8).contains(&digits.len()) => (16, digits),
        [b'0', _, ..] => return None,
        _ if spelling.len() <= 9 => (10, spelling),
        _ => return None,
    };
    let next = |value: u64, &digit: &u8| {
        Some(DIGITS[usize::from(digit)].into()).filter(|&it| it < radix).map(|it: u64| value * radix + it)
    };
    Some(Number { scalar, bits: digits.iter().try_fold(0, next)? })
}

fn suffix_type(suffixes: &[(&str, Scalar)], suffix: &str) -> Option<Scalar> {
    suffixes.iter().find(|row| row.0.eq_ignore_ascii_case(suffix)).map(|row| row.1)
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&digit| char::from(digit).is_digit(radix)).count())
}

/// The value of an integer literal of any size that fits 64 bits, and the type of its suffix.
pub(super) fn integer(spelling: &str) -> Result<Number, String> {
    let (radix, (digits, suffix)) = match spelling.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, split_digits(&spelling[2..], 16)),
        [b'0', ..] => (8, split_digits(spelling, 10)),
        _ => (10, split_digits(spelling, 10)),
    };
    let Some(scalar) = suffix_type(&INTEGER_SUFFIXES, suffix).filter(|_| !digits.is_empty()) else {
        return Err(match suffix_type(&FLOAT_SUFFIXES, suffix) {
            Some(_) if radix != 16 => {
                format!("`{spelling}` needs a decimal point or an exponent: `{digits}.0{suffix}`")
            }
            _ => format!("`{spelling}` is not a valid integer"),
        });
    };
    match u64::from_str_radix(digits, radix) {
        Ok(bits) => Ok(Number { scalar, bits }),
        Err(_) if radix == 8 && digits.contains(['8', '9']) => {
            Err(format!("`{spelling}` starts with 0, so it is octal and cannot have the digits 8 and 9"))
        }
        Err(_) => Err(format!("`{spelling}` does not fit in 64 bits")),
    }
}

fn float(spelling: &str) -> Option<Number> {
    let (decimal, suffix) = spelling.split_at(spelling.find(['f', 'F', 'l', 'L', 'h', 'H']).unwrap_or(spelling.len()));
    let scalar = suffix_type(&FLOAT_SUFFIXES, suffix)?;
    let bits = match scalar {
        Scalar::F32 => decimal.parse::<f32>().ok()?.to_bits().into(),
        Scalar::F64 => decimal.parse::<f64>().ok()?.to_bits(),
        _ => round_once(scalar, decimal, decimal.parse().ok()?),
    };
    Some(Number { scalar, bits })
}

/// `nearest`, the `f64` nearest to `decimal`, may lie halfway between two values of a narrow type though `decimal`
/// does not. The digits then decide.
fn round_once(scalar: Scalar, decimal: &str, nearest: f64) -> u64 {
    let (below, above) = (scalar.encode(nearest.next_down().max(0.0)), scalar.encode(nearest.next_up()));
    if below == above || f64::from(nearest as f32) != nearest {
        return scalar.encode(nearest);
    }
    let significant = |text: &str| {
        let digits: String = text.chars().take_while(|c| !matches!(c, 'e' | 'E')).filter(|&c| c != '.').collect();
        digits.trim_matches('0').to_owned()
    };
    match significant(decimal).cmp(&significant(&format!("{nearest:.60e}"))) {
        Ordering::Less => below,
        Ordering::Equal => scalar.encode(nearest),
        Ordering::Greater => above,
    }
}

fn literal(spelling: &str) -> Result<Number, String> {
    if split_digits(spelling, 10).1.starts_with(['.', 'e', 'E']) {
        return float(spelling).ok_or_else(|| format!("`{spelling}` is not a valid floating-point number"));
    }
    match integer(spelling)? {
        Number { scalar, bits } if bits > scalar.mask() => {
            Err(format!("`{spelling}` does not fit in {} bits", scalar.bits()))
        }
        number => Ok(number),
    }
}

impl Preprocessor {
    /// Evaluates a literal on its way to the parser.
    pub(super) fn evaluate_literal(&mut self, token: Token) -> Number {
        if let Some(number) = small_integer(self.spelling(token).as_bytes()) {
            return number;
        }
        let number = literal(self.spelling(token)).unwrap_or_else(|message| {
            self.error(token.span(), message);
            Number { scalar: Scalar::I32, bits: 1 }
        });
        if matches!(number.scalar, Scalar::I32 | Scalar::U32 | Scalar::F32) {
            return number;
        }
        let dialect = Dialect { version: self.version, extensions: self.enabled, ..Dialect::default() };
        let gates = type_name::literal_gates(number.scalar);
        if !gates.iter().any(|gate| gate.in_language(&dialect)) {
            let message = format!("the suffix of `{}` needs an extension", self.spelling(token));
            let hint = format!("add `#extension {} : require`", gates[0].extensions[0].name());
            self.report(Diagnostic::error(token.span(), message).with_hint(hint));
        }
        number
    }
}
