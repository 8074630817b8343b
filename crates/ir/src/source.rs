//! The text of a compilation, and positions in it.

use std::ops::Range;
use std::sync::OnceLock;

/// A run of bytes in the [`Sources`], and the macro expansion that it came through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub len: u32,
    /// 0 outside macros.
    pub expansion: u32,
}

impl Span {
    /// The bytes from `start` up to `end`, outside macros.
    pub fn between(start: usize, end: usize) -> Span {
        Span { start: start as u32, len: (end - start) as u32, expansion: 0 }
    }

    /// Its offsets in [`Sources::text`].
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// A position as a message names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    /// Counted in bytes, from 1.
    pub column: u32,
}

/// A file as it was read. One that is included twice is here twice.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// Its place in [`Sources::files`].
    pub index: usize,
    pub name: &'a str,
    /// Without a byte order mark.
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: u32,
    pub origin: Origin,
}

/// Why a file was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was given to the compiler.
    Input,
    /// It was made from the options, and is not on any disk.
    Preamble,
    /// The directive at this span included it.
    Include(Span),
}

/// A physical line, whatever `#line` says.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub file: File<'a>,
    /// Counted from 1.
    pub number: u32,
    /// The offset of its first byte.
    pub start: u32,
    /// Without its terminator.
    pub text: &'a str,
}

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub struct Expansion<'a> {
    pub name: &'a str,
    /// The macro's name where it is used.
    pub call: Span,
}

struct FileEntry {
    name: Range<usize>,
    text: Span,
    origin: Origin,
    line_starts: OnceLock<Vec<u32>>,
    /// In the order of their offsets.
    renumberings: Vec<Renumbering>,
}

struct Renumbering {
    offset: u32,
    line: u32,
    name: Range<usize>,
}

struct ExpansionEntry {
    name: Range<u32>,
    call: Span,
    /// The index of the expansion whose call is outside all macros.
    outermost: u32,
}

/// What follows each file in [`Sources::text`], so that a lexer need only look for the end of a file at the end of a
/// line, and may read sixteen bytes at a time.
const PADDING: &str = " \n\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

/// Every file of one compilation, in one range of offsets.
#[derive(Default)]
pub struct Sources {
    text: String,
    names: String,
    files: Vec<FileEntry>,
    expansions: Vec<ExpansionEntry>,
}

impl Sources {
    /// Forgets everything and keeps the buffers.
    pub fn clear(&mut self) {
        self.text.clear();
        self.names.clear();
        self.files.clear();
        self.expansions.clear();
    }

    /// Copies a file in and returns the span of its text. The caller keeps the total under 4 GiB.
    pub fn add_file(&mut self, name: &str, text: &str, origin: Origin) -> Span {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let span = Span::between(self.text.len(), self.text.len() + text.len());
        self.text.reserve(text.len() + PADDING.len());
        self.text.push_str(text);
        self.text.push_str(PADDING);
        let name = self.add_name(name);
        self.files.push(FileEntry { name, text: span, origin, line_starts: OnceLock::new(), renumberings: Vec::new() });
        span
    }

    fn add_name(&mut self, name: &str) -> Range<usize> {
        self.names.push_str(name);
        self.names.len() - name.len()..self.names.len()
    }

    /// Gives the line after the one with `offset` a number, and from there on the file a name, as `#line` does.
    pub fn renumber(&mut self, offset: u32, line: u32, name: Option<&str>) {
        let name = name.map(|name| self.add_name(name));
        let index = self.file_index(offset);
        let file = &mut self.files[index];
        let name = name.unwrap_or_else(|| file.renumberings.last().map_or(&file.name, |last| &last.name).clone());
        file.renumberings.push(Renumbering { offset, line, name });
    }

    /// Records a use of the macro whose definition has the name `name`, and returns a value for [`Span::expansion`].
    #[inline]
    pub fn add_expansion(&mut self, name: Span, call: Span) -> u32 {
        let index = self.expansions.len() as u32;
        let outermost = self.expansion(call).map_or(index, |outer| outer.outermost);
        self.expansions.push(ExpansionEntry { name: name.start..name.start + name.len, call, outermost });
        index + 1
    }

    /// All files, each followed by a space, a line feed and sixteen zero bytes.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The files in the order in which they were read.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        (0..self.files.len()).map(|index| self.file(index))
    }

    fn file(&self, index: usize) -> File<'_> {
        let FileEntry { name, text, origin, .. } = &self.files[index];
        let name = &self.names[name.clone()];
        File { index, name, text: &self.text[text.range()], start: text.start, origin: *origin }
    }

    fn file_index(&self, offset: u32) -> usize {
        self.files.partition_point(|file| file.text.start <= offset).saturating_sub(1)
    }

    /// The file that has `offset`.
    pub fn file_at(&self, offset: u32) -> File<'_> {
        self.file(self.file_index(offset))
    }

    /// The physical line that has `offset`.
    pub fn line_at(&self, offset: u32) -> Line<'_> {
        let file = self.file_at(offset);
        let starts = self.files[file.index].line_starts.get_or_init(|| line_starts(file.text.as_bytes()));
        let number = starts.partition_point(|&start| file.start + start <= offset);
        let start = starts[number - 1];
        let end = starts.get(number).map_or(file.text.len(), |&end| end as usize);
        let text = file.text[start as usize..end].trim_end_matches(['\n', '\r']);
        Line { file, number: number as u32, start: file.start + start, text }
    }

    /// The file, line and column of `offset`, after `#line`.
    pub fn locate(&self, offset: u32) -> Location<'_> {
        self.locate_in(&self.line_at(offset), offset)
    }

    pub(crate) fn locate_in<'a>(&'a self, line: &Line<'a>, offset: u32) -> Location<'a> {
        let column = offset - line.start + 1;
        let renumberings = &self.files[line.file.index].renumberings;
        match renumberings[..renumberings.partition_point(|mark| mark.offset < line.start)].last() {
            Some(mark) => {
                let below = line.number.saturating_sub(self.line_at(mark.offset).number + 1);
                Location { file: &self.names[mark.name.clone()], line: mark.line.wrapping_add(below), column }
            }
            None => Location { file: line.file.name, line: line.number, column },
        }
    }

    #[inline]
    fn expansion(&self, span: Span) -> Option<&ExpansionEntry> {
        self.expansions.get((span.expansion as usize).wrapping_sub(1))
    }

    /// The macros that `span` came through, innermost first.
    pub fn expansions(&self, span: Span) -> impl Iterator<Item = Expansion<'_>> {
        std::iter::successors(self.expansion(span), |inner| self.expansion(inner.call)).map(|entry| Expansion {
            name: &self.text[entry.name.start as usize..entry.name.end as usize],
            call: entry.call,
        })
    }

    /// The outermost macro call that `span` came through, or else `span`: where an error is reported.
    pub fn site(&self, span: Span) -> Span {
        self.expansion(span).map_or(span, |entry| self.expansions[entry.outermost as usize].call)
    }

    /// The directives through which the file with `offset` was included, innermost first.
    pub fn includes(&self, offset: u32) -> impl Iterator<Item = Span> {
        let directive = |offset| match self.file_at(offset).origin {
            Origin::Include(span) => Some(span),
            Origin::Input | Origin::Preamble => None,
        };
        std::iter::successors(directive(offset), move |inner| directive(inner.start))
    }
}

/// A line ends with LF, CR or CR LF.
fn line_starts(text: &[u8]) -> Vec<u32> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n"));
    std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(sources: &Sources, letter: char) -> (&str, u32, u32) {
        let Location { file, line, column } = sources.locate(sources.text().find(letter).unwrap() as u32);
        (file, line, column)
    }

    #[test]
    fn every_terminator_ends_one_line() {
        let mut sources = Sources::default();
        sources.add_file("one", "\u{feff}a\n b\r\n  c\rd", Origin::Input);
        let second = sources.add_file("two", "\ne", Origin::Include(Span::between(3, 4)));
        let places = ['a', 'b', 'c', 'd', 'e'].map(|letter| place(&sources, letter));
        assert_eq!(places, [("one", 1, 1), ("one", 2, 2), ("one", 3, 3), ("one", 4, 1), ("two", 2, 1)]);
        assert_eq!(sources.line_at(3).text, " b");
        assert_eq!(sources.includes(second.start).collect::<Vec<_>>(), [Span::between(3, 4)]);
    }

    #[test]
    fn renumbering_starts_on_the_next_line_and_keeps_the_name() {
        let mut sources = Sources::default();
        sources.add_file("one", "a\nb\nc\nd\n", Origin::Input);
        sources.renumber(1, 40, Some("other"));
        sources.renumber(5, 7, None);
        let places = ['a', 'b', 'c', 'd'].map(|letter| place(&sources, letter));
        assert_eq!(places, [("one", 1, 1), ("other", 40, 1), ("other", 41, 1), ("other", 7, 1)]);
    }

    #[test]
    fn a_span_leads_to_its_outermost_call() {
        let mut sources = Sources::default();
        sources.add_file("one", "IN x OUT IN OUT", Origin::Input);
        let call = Span::between(12, 15);
        let expansion = sources.add_expansion(Span::between(5, 8), call);
        let expansion = sources.add_expansion(Span::between(0, 2), Span { expansion, ..Span::between(9, 11) });
        let span = Span { expansion, ..Span::between(3, 4) };
        assert_eq!(sources.site(span), call);
        assert_eq!(sources.expansions(span).map(|step| step.name).collect::<Vec<_>>(), ["IN", "OUT"]);
    }
}
