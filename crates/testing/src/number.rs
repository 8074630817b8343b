//! The typed numbers in which a test writes its data and its expectations.

use std::fmt;

use half::f16;

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
    /// The device address of the buffer whose binding is in `bits`.
    Address,
    /// Padding, which is zero in data and matches anything in an expectation.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub kind: Kind,
    /// In bytes.
    pub size: usize,
    pub bits: u64,
}

/// GLSL's suffixes, and `b` for 8 bits. Of two that end alike, the longer is first.
const SUFFIXES: [(&str, Kind, usize); 9] = [
    ("hf", Kind::Float, 2),
    ("lf", Kind::Float, 8),
    ("ub", Kind::Unsigned, 1),
    ("us", Kind::Unsigned, 2),
    ("ul", Kind::Unsigned, 8),
    ("u", Kind::Unsigned, 4),
    ("b", Kind::Signed, 1),
    ("s", Kind::Signed, 2),
    ("l", Kind::Signed, 8),
];

impl Number {
    /// Numbers between spaces, where `X*N` repeats `X`.
    pub fn parse_list<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Vec<Number>> {
        let mut numbers = Vec::new();
        for word in words {
            let (word, count) = word.split_once('*').unwrap_or((word, "1"));
            let number = Number::parse(word).map_err(|fault| format!("`{word}` is not a number: {fault}"))?;
            numbers.extend(std::iter::repeat_n(number, count.parse()?));
        }
        Ok(numbers)
    }

    fn parse(word: &str) -> Result<Number> {
        let number = |kind, size, bits| Ok(Number { kind, size, bits });
        if let Some(digits) = word.strip_prefix("0x") {
            return number(Kind::Unsigned, 4, u32::from_str_radix(digits, 16)?.into());
        }
        if let Some(binding) = word.strip_prefix('@') {
            return number(Kind::Address, 8, binding.parse()?);
        }
        if let Ok(truth) = word.parse::<bool>() {
            return number(Kind::Bool, 4, truth.into());
        }
        let plain = if word.contains(['.', 'e', 'n']) { Kind::Float } else { Kind::Signed };
        let suffixed = SUFFIXES.iter().find_map(|&(suffix, kind, size)| Some((word.strip_suffix(suffix)?, kind, size)));
        match suffixed.unwrap_or((word, plain, 4)) {
            ("_", _, size) => number(Kind::Any, size, 0),
            (digits, Kind::Float, 2) => number(Kind::Float, 2, f16::from_f64(digits.parse()?).to_bits().into()),
            (digits, Kind::Float, 4) => number(Kind::Float, 4, digits.parse::<f32>()?.to_bits().into()),
            (digits, Kind::Float, _) => number(Kind::Float, 8, digits.parse::<f64>()?.to_bits()),
            (digits, kind, size) => {
                let value: i128 = digits.parse()?;
                let number = Number { kind, size, bits: 0 }.read(&value.to_le_bytes());
                number.filter(|number| number.integer() == value).ok_or("its type cannot hold it".into())
            }
        }
    }

    pub fn bytes(self) -> impl Iterator<Item = u8> {
        self.bits.to_le_bytes().into_iter().take(self.size)
    }

    /// The number of this one's type with which `bytes` starts.
    pub fn read(self, bytes: &[u8]) -> Option<Number> {
        let bits = bytes.get(..self.size)?.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Some(Number { bits, ..self })
    }

    fn integer(self) -> i128 {
        let unused = 128 - 8 * self.size;
        if self.kind == Kind::Signed { i128::from(self.bits) << unused >> unused } else { self.bits.into() }
    }

    fn float(self) -> f64 {
        match self.size {
            2 => f16::from_bits(self.bits as u16).into(),
            4 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    /// Whether `actual` meets this expectation. The tolerance is absolute up to 1, and relative from there.
    pub fn admits(self, actual: Number, tolerance: f64) -> bool {
        if self.kind != Kind::Float || (actual.kind, actual.size) != (self.kind, self.size) {
            return self == actual || self.kind == Kind::Any;
        }
        let (expected, actual) = (self.float(), actual.float());
        let is_near = expected.is_finite() && (expected - actual).abs() <= tolerance * expected.abs().max(1.0);
        is_near || expected == actual || (expected.is_nan() && actual.is_nan())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Kind::Bool => write!(f, "{}", self.bits != 0),
            Kind::Signed | Kind::Unsigned => write!(f, "{}", self.integer()),
            Kind::Float if self.size == 8 => write!(f, "{:?}", self.float()),
            Kind::Float => write!(f, "{:?}", self.float() as f32),
            Kind::Address => write!(f, "@{}", self.bits),
            Kind::Any => write!(f, "_"),
        }?;
        f.write_str(SUFFIXES.iter().find(|row| (row.1, row.2) == (self.kind, self.size)).map_or("", |row| row.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_their_bytes() {
        let numbers = Number::parse_list("-2b*2 1.0hf 0xab true -2.0".split(' ')).unwrap();
        let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.bytes()).collect();
        assert_eq!(bytes, [254, 254, 0, 0x3c, 0xab, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0xc0]);
        assert!(["128b", "-1u", "1.5u", "one"].iter().all(|word| Number::parse(word).is_err()));
    }

    #[test]
    fn expectations_mind_types_and_tolerance() {
        let admits = |a, b, tolerance| Number::parse(a).unwrap().admits(Number::parse(b).unwrap(), tolerance);
        assert!(admits("100.0", "100.5", 0.01) && admits("nan", "nan", 0.0) && admits("_", "3", 0.0));
        assert!(!admits("1.0", "1.1", 0.01) && !admits("1", "1u", 0.0) && !admits("inf", "1.0", 0.1));
        assert!(!admits("1.0", "nan", 0.1));
    }
}
