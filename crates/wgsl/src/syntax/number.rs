//! Numeric literals (§3.5.2).

use halfshade_ir::Scalar;

use super::Kind;

/// The kind of a literal and its bits, or what is wrong with it.
type Outcome = Result<(Kind, u64), String>;

fn skip(bytes: &[u8], mut at: usize, is_digit: fn(&u8) -> bool) -> usize {
    while is_digit(&bytes[at]) {
        at += 1;
    }
    at
}

/// The end of the exponent at `at` that starts with `letter`, or else `at`.
fn skip_exponent(bytes: &[u8], at: usize, letter: u8) -> usize {
    if bytes[at].to_ascii_lowercase() != letter {
        return at;
    }
    let digits = at + 1 + usize::from(matches!(bytes[at + 1], b'+' | b'-'));
    if bytes[digits].is_ascii_digit() { skip(bytes, digits, u8::is_ascii_digit) } else { at }
}

/// Reads the literal at `start` of a padded text, and returns its end.
#[inline]
pub fn scan(text: &str, start: usize) -> (usize, Outcome) {
    let bytes = text.as_bytes();
    let is_hexadecimal = bytes[start] == b'0'
        && matches!(bytes[start + 1], b'x' | b'X')
        && bytes[start + 2 + usize::from(bytes[start + 2] == b'.')].is_ascii_hexdigit();
    let (first, is_digit, letter): (_, fn(&u8) -> bool, _) =
        if is_hexadecimal { (start + 2, u8::is_ascii_hexdigit, b'p') } else { (start, u8::is_ascii_digit, b'e') };
    let whole = skip(bytes, first, is_digit);
    let fraction = if bytes[whole] == b'.' { skip(bytes, whole + 1, is_digit) } else { whole };
    let end = skip_exponent(bytes, fraction, letter);
    let takes_float_suffix = !is_hexadecimal || end > fraction;
    let (kind, scalar, suffix) = match bytes[end] {
        b'i' if end == whole => (Kind::I32, Scalar::I32, 1),
        b'u' if end == whole => (Kind::U32, Scalar::U32, 1),
        b'f' if takes_float_suffix => (Kind::F32, Scalar::F32, 1),
        b'h' if takes_float_suffix => (Kind::F16, Scalar::F16, 1),
        _ if end == whole => (Kind::AbstractInt, Scalar::I64, 0),
        _ => (Kind::AbstractFloat, Scalar::F64, 0),
    };
    if !is_hexadecimal && end == whole && bytes[start] == b'0' && whole > start + 1 {
        return (end + suffix, Err("a number cannot start with a zero; WGSL has no octal numbers".into()));
    }
    let bits = if scalar.is_integer() {
        let greatest = scalar.mask() >> u32::from(scalar.is_signed());
        u64::from_str_radix(&text[first..end], if is_hexadecimal { 16 } else { 10 }).ok().filter(|&n| n <= greatest)
    } else if is_hexadecimal {
        let (value, is_exact) = hexadecimal_float(&bytes[first..fraction], &text[fraction..end]);
        let bits = scalar.encode(value);
        (value.is_finite() && (suffix == 0 || (is_exact && scalar.decode(bits) == value))).then_some(bits)
    } else {
        let bits = match scalar {
            // Through `f64` it would be rounded twice.
            Scalar::F32 => text[start..end].parse::<f32>().ok().map(|value| value.to_bits().into()),
            _ => text[start..end].parse().ok().map(|value| scalar.encode(value)),
        };
        bits.filter(|&bits| scalar.decode(bits).is_finite())
    };
    let refusal = || format!("this number cannot be represented as `{}`", crate::check::types::scalar_name(scalar));
    (end + suffix, bits.map(|bits| (kind, bits)).ok_or_else(refusal))
}

/// The nearest value, and whether it is exact. `exponent` is empty or starts with its `p`.
fn hexadecimal_float(digits: &[u8], exponent: &str) -> (f64, bool) {
    const FAR: i64 = 1 << 40;
    let mut power = match exponent.get(1..) {
        Some(number) => number.parse().unwrap_or(if number.starts_with('-') { -FAR } else { FAR }).clamp(-FAR, FAR),
        None => 0,
    };
    let (mut significand, mut in_fraction) = (0u64, false);
    for &byte in digits {
        let Some(digit) = char::from(byte).to_digit(16) else {
            in_fraction = true;
            continue;
        };
        if significand >> 60 == 0 {
            significand = significand << 4 | u64::from(digit);
        } else {
            // One sticky bit stands for the digits that do not fit.
            significand |= u64::from(digit != 0);
            power += 4;
        }
        power -= if in_fraction { 4 } else { 0 };
    }
    let value = libm::ldexp(significand as f64, power.clamp(-4096, 4096) as i32);
    (value, significand as f64 as u128 == significand.into() && (value != 0.0 || significand == 0))
}
