//! The integer expressions of `#if`, `#elif` and `#line`, in the 64-bit arithmetic of C++'s preprocessor.

use halfshade_ir::Scalar;

use halfshade_ir::diagnostic::Diagnostic;

use super::{MAX_CONDITION_NESTING, Preprocessor, number};
use crate::options::Profile;
use crate::token::{Kind, Number, Token};

#[derive(Clone, Copy)]
struct Integer {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Integer {
    fn from(truth: bool) -> Integer {
        Integer { bits: truth.into(), unsigned: false }
    }
}

/// How tightly a binary operator binds, and 0 for any other token.
fn precedence(kind: Kind) -> u8 {
    use Kind::*;
    match kind {
        BarBar => 1,
        AmpAmp => 2,
        Bar => 3,
        Caret => 4,
        Amp => 5,
        EqualEqual | BangEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Plus | Minus => 9,
        Star | Slash | Percent => 10,
        _ => 0,
    }
}

/// `None` for a division by zero.
fn apply(operator: Kind, left: Integer, right: Integer) -> Option<Integer> {
    use Kind::*;
    let unsigned = left.unsigned || (right.unsigned && !matches!(operator, ShiftLeft | ShiftRight));
    let [a, b] = [left.bits, right.bits].map(|bits| if unsigned { i128::from(bits as u64) } else { bits.into() });
    let distance = (right.bits as u64).min(64);
    let value = match operator {
        BarBar => return Some((a != 0 || b != 0).into()),
        AmpAmp => return Some((a != 0 && b != 0).into()),
        EqualEqual => return Some((a == b).into()),
        BangEqual => return Some((a != b).into()),
        Less => return Some((a < b).into()),
        Greater => return Some((a > b).into()),
        LessEqual => return Some((a <= b).into()),
        GreaterEqual => return Some((a >= b).into()),
        Bar => a | b,
        Caret => a ^ b,
        Amp => a & b,
        ShiftLeft => a << distance,
        ShiftRight => a >> distance,
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Integer { bits: value as i64, unsigned })
}

struct Evaluator<'a> {
    preprocessor: &'a mut Preprocessor,
    token: Token,
    depth: usize,
}

impl Preprocessor {
    /// The value of the expression that starts with `first`, and the token after it. `None` after an error.
    pub(super) fn evaluate(&mut self, first: Token) -> Option<(i64, Token)> {
        let mut evaluator = Evaluator { preprocessor: self, token: first, depth: 0 };
        Some((evaluator.binary(1, true)?.bits, evaluator.token))
    }
}

// `live` is false on the side of `&&` or `||` that does not count, where undefined names and zero divisors are allowed.
impl Evaluator<'_> {
    fn advance(&mut self) {
        self.token = self.preprocessor.next_expanded();
    }

    fn binary(&mut self, weakest: u8, live: bool) -> Option<Integer> {
        let mut left = self.unary(live)?;
        while precedence(self.token.kind) >= weakest {
            let operator = self.token;
            let decided = operator.kind == if left.bits == 0 { Kind::AmpAmp } else { Kind::BarBar };
            let right = self.nested(|this| this.binary(precedence(operator.kind) + 1, live && !decided))?;
            left = apply(operator.kind, left, right).or((!live).then_some(left)).or_else(|| {
                self.preprocessor.error(operator.span(), "division by zero in a directive");
                None
            })?;
        }
        Some(left)
    }

    /// Passes an operator and reads what it applies to.
    fn nested(&mut self, operand: impl FnOnce(&mut Self) -> Option<Integer>) -> Option<Integer> {
        if self.depth == MAX_CONDITION_NESTING {
            self.preprocessor.exceed(
                self.token.span(),
                "the nesting of a directive's expression",
                MAX_CONDITION_NESTING,
            );
            return None;
        }
        self.advance();
        self.depth += 1;
        let value = operand(self);
        self.depth -= 1;
        value
    }

    fn unary(&mut self, live: bool) -> Option<Integer> {
        let value = match self.token.kind {
            operator @ (Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang) => {
                let operand = self.nested(|this| this.unary(live))?;
                return Some(match operator {
                    Kind::Plus => operand,
                    Kind::Minus => Integer { bits: operand.bits.wrapping_neg(), ..operand },
                    Kind::Tilde => Integer { bits: !operand.bits, ..operand },
                    _ => (operand.bits == 0).into(),
                });
            }
            Kind::LeftParen => {
                let value = self.nested(|this| this.binary(1, live))?;
                self.preprocessor.require(Kind::RightParen, "`)`", self.token)?;
                value
            }
            Kind::Identifier => self.name(live)?.into(),
            _ => self.literal()?,
        };
        self.advance();
        Some(value)
    }

    fn literal(&mut self) -> Option<Integer> {
        let (preprocessor, token) = (&mut *self.preprocessor, self.token);
        preprocessor.require(Kind::Number, "an integer expression", token)?;
        let spelling = preprocessor.spelling(token);
        if let Some(Number { scalar: Scalar::I32, bits: bits @ ..0x8000_0000 }) =
            number::small_integer(spelling.as_bytes())
        {
            return Some(Integer { bits: bits as i64, unsigned: false });
        }
        let number = number::integer(spelling).map_err(|message| preprocessor.error(token.span(), message)).ok()?;
        Some(Integer { bits: number.bits as i64, unsigned: !number.scalar.is_signed() || number.bits >> 63 != 0 })
    }

    /// `defined`, or a name that is not a macro.
    fn name(&mut self, live: bool) -> Option<bool> {
        let (preprocessor, token) = (&mut *self.preprocessor, self.token);
        if preprocessor.spelling(token) != "defined" {
            if live && preprocessor.version.profile == Profile::Es {
                let message =
                    format!("{} is not a macro, which GLSL ES does not take as 0", preprocessor.describe(token));
                preprocessor.report(Diagnostic::error(token.span(), message).with_hint("test it with `defined` first"));
            }
            return Some(false);
        }
        if token.expansion != 0 {
            preprocessor.error(token.span(), "`defined` cannot come from a macro");
        }
        let first = preprocessor.next_verbatim();
        let name = if first.kind == Kind::LeftParen { preprocessor.next_verbatim() } else { first };
        preprocessor.require(Kind::Identifier, "the name of a macro", name)?;
        if first.kind == Kind::LeftParen {
            let close = preprocessor.next_verbatim();
            preprocessor.require(Kind::RightParen, "`)`", close)?;
        }
        Some(preprocessor.find_macro(name).is_some())
    }
}
