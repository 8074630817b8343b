//! Bounds on what a shader may grow to. A few tokens can stand for much code, as in a comparison of long arrays.

use super::{Parse, Parser, SyntaxError};

const MAX_OPERATIONS: usize = 2_000_000;
const MAX_TEXT_BYTES: usize = 32 << 20;
/// The operands and operators of one expression.
const MAX_NODES: usize = 1_000_000;

impl Parser {
    /// Whether the module is within its limits. If not, the parser gives up.
    #[inline]
    pub fn has_room(&mut self) -> bool {
        let operations = self.ir.value_count() + self.ir.annotations.len() + self.folded_parts;
        let fits = operations <= MAX_OPERATIONS && self.ir.text_size() <= MAX_TEXT_BYTES;
        if !fits {
            self.out_of_room();
        }
        fits
    }

    /// [`Parser::has_room`] at the price of one comparison, for code that grows in small steps.
    #[inline]
    pub fn has_room_for_code(&mut self) -> bool {
        self.ir.value_count() <= MAX_OPERATIONS || self.has_room()
    }

    #[cold]
    fn out_of_room(&mut self) {
        let token = self.position.saturating_sub(1);
        match self.ir.text_size() > MAX_TEXT_BYTES {
            _ if self.has_given_up() => SyntaxError,
            true => self.give_up(token, "bytes in names and strings", MAX_TEXT_BYTES),
            false => self.give_up(token, "operations in the shader", MAX_OPERATIONS),
        };
    }

    /// Ends an expression that has grown too long, or in which the parser has given up.
    #[inline]
    pub fn check_expression_size(&mut self) -> Parse<()> {
        if self.nodes.len() > MAX_NODES || self.has_given_up() {
            return Err(self.give_up(self.position, "operands and operators in one expression", MAX_NODES));
        }
        Ok(())
    }
}
