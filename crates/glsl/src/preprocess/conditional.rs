//! `#if` and its kin: chooses a group and skips the others.

use halfshade_ir::source::Span;

use super::directive::Keyword;
use super::{Preprocessor, scan};
use crate::symbol::Symbol;

/// An `#if` whose `#endif` has not come yet.
pub(super) struct Conditional {
    opening: Span,
    /// Whether no later group may be chosen.
    settled: bool,
    has_else: bool,
    /// The macro of an `#ifndef` that so far has the whole file in its one group.
    guard: Option<Symbol>,
}

impl Preprocessor {
    /// Acts on a conditional directive, and then on those in whatever it skips.
    pub(super) fn conditional(&mut self, keyword: Keyword, span: Span) {
        let mut chosen = self.branch(keyword, span);
        // Conditionals opened within the text being skipped.
        let mut dead = 0_usize;
        while !chosen && !self.fatal {
            self.drop_pending();
            let text = self.sources.text().as_bytes();
            let Some(hash) = scan::next_directive(text, self.cursor.at, self.cursor.file_end) else {
                self.cursor.at = self.cursor.file_end + 1;
                return;
            };
            match self.directive_keyword(hash) {
                (Keyword::If | Keyword::Ifdef | Keyword::Ifndef, opening) => {
                    self.conditionals.push(Conditional { opening, settled: true, has_else: false, guard: None });
                    dead += 1;
                }
                (Keyword::Endif, _) if dead > 0 => {
                    self.conditionals.pop();
                    dead -= 1;
                }
                (keyword @ (Keyword::Elif | Keyword::Else | Keyword::Endif), span) => {
                    chosen = self.branch(keyword, span)
                }
                _ => {}
            }
        }
    }

    /// Whether the text after a conditional directive counts.
    fn branch(&mut self, keyword: Keyword, span: Span) -> bool {
        if matches!(keyword, Keyword::If | Keyword::Ifdef | Keyword::Ifndef) {
            let (chosen, guard) =
                if keyword == Keyword::If { (self.condition(), None) } else { self.test(keyword, span) };
            self.conditionals.push(Conditional { opening: span, settled: chosen, has_else: false, guard });
            return chosen;
        }
        let Some(mut open) = self.innermost_conditional() else {
            self.error(span, format!("`{}` has no `#if`", &self.sources.text()[span.range()]));
            return true;
        };
        if keyword != Keyword::Elif {
            self.expect_line_end();
        }
        if keyword == Keyword::Endif {
            let text = self.sources.text().as_bytes();
            let is_last =
                |_: &Symbol| scan::blank_lines(text, self.cursor.at, self.cursor.file_end) > self.cursor.file_end;
            if let Some(guard) = open.guard.filter(is_last) {
                self.guard_file(Some(guard));
            }
            return true;
        }
        if open.has_else {
            self.error(span, format!("`{}` comes after `#else`", &self.sources.text()[span.range()]));
        }
        let chosen = !open.settled && (keyword == Keyword::Else || self.condition());
        open.settled |= chosen;
        open.has_else |= keyword == Keyword::Else;
        self.conditionals.push(Conditional { guard: None, ..open });
        chosen
    }

    /// Pops the innermost conditional, if this file opened it.
    fn innermost_conditional(&mut self) -> Option<Conditional> {
        let start = self.file_start as u32;
        self.conditionals.pop_if(|open| open.opening.start >= start)
    }

    fn condition(&mut self) -> bool {
        let first = self.next_expanded();
        self.evaluate(first).is_some_and(|(value, after)| {
            self.require_line_end(after);
            value != 0
        })
    }

    /// The outcome of `#ifdef` or `#ifndef`, and its macro if that may be an include guard.
    fn test(&mut self, keyword: Keyword, span: Span) -> (bool, Option<Symbol>) {
        let Some(name) = self.macro_name() else { return (false, None) };
        self.expect_line_end();
        let guards = keyword == Keyword::Ifndef && self.first_token == span.start as usize;
        (self.find_macro(name).is_some() == (keyword == Keyword::Ifdef), guards.then_some(name.symbol()))
    }

    /// Reports the conditionals that are open at the end of a file.
    pub(super) fn close_conditionals(&mut self) {
        while let Some(open) = self.innermost_conditional() {
            self.fail(open.opening, format!("`{}` has no `#endif`", &self.sources.text()[open.opening.range()]));
        }
    }
}
