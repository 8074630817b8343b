//! What a debugger is told about a module's source. A module has these tables only on request, and only then do its
//! bodies hold the `Locate` and `Declare` markers that index them.

use crate::source::{Origin, Sources, Span};
use crate::{Map, Module, Name, StructId, Type, Value};

/// How much a module tells a debugger about its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugInfo {
    /// Names only.
    #[default]
    None,
    /// `OpLine` and the source text.
    Lines,
    /// NonSemantic.Shader.DebugInfo.100.
    NonSemantic,
    /// NonSemantic.Shader.DebugInfo.100 with the source text.
    NonSemanticWithSource,
}

pub struct File {
    pub name: String,
    /// `None` for a file that only `#line` speaks of.
    pub text: Option<String>,
}

/// A place in one of [`Tables::files`]. Lines and columns count from 1, and 0 stands for an unknown one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

/// A position in a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    pub position: Position,
    /// The innermost of [`Tables::scopes`] around it; `None` directly in the function.
    pub scope: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Declaration {
    pub name: Name,
    pub position: Position,
}

/// A variable, constant or parameter of a function. Its type is that of the value that its marker has.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Name,
    pub site: Site,
    /// Which parameter it is, from 1.
    pub parameter: Option<u32>,
}

pub struct Tables {
    pub level: DebugInfo,
    /// The first is the main one.
    pub files: Vec<File>,
    /// The settings of the compilation, one each, for a tool that wants to repeat it.
    pub settings: Vec<String>,
    /// A type as the source language writes it.
    pub spell: fn(&Module, Type) -> String,
    /// What `Locate` markers index.
    pub sites: Vec<Site>,
    /// Where each lexical block opens.
    pub scopes: Vec<Site>,
    /// What `Declare` markers index.
    pub locals: Vec<Local>,
    /// The variables and constants outside functions.
    pub globals: Vec<(Value, Declaration)>,
    pub functions: Map<Value, Declaration>,
    /// Where a struct is declared, and then each of its members.
    pub structs: Map<StructId, Vec<Position>>,
    /// The entry in `files` of each file of the sources that has one yet.
    read: Vec<Option<u32>>,
    /// The entries of each name, with their numbers of lines.
    named: Map<String, Vec<(u32, u32)>>,
}

impl Tables {
    pub fn new(level: DebugInfo, sources: &Sources, spell: fn(&Module, Type) -> String) -> Tables {
        let mut tables = Tables {
            level,
            files: Vec::new(),
            settings: Vec::new(),
            spell,
            sites: Vec::new(),
            scopes: Vec::new(),
            locals: Vec::new(),
            globals: Vec::new(),
            functions: Map::default(),
            structs: Map::default(),
            read: vec![None; sources.files().len()],
            named: Map::default(),
        };
        for file in sources.files().filter(|file| file.origin != Origin::Preamble) {
            tables.read_file(file);
        }
        tables
    }

    fn read_file(&mut self, file: crate::source::File) -> u32 {
        let index = self.read[file.index].unwrap_or_else(|| self.file(file.name, Some(portable(file.text))));
        *self.read[file.index].insert(index)
    }

    /// The one entry for this name and text.
    fn file(&mut self, name: &str, text: Option<String>) -> u32 {
        let entries = self.named.entry_ref(name).or_default();
        if let Some(&(index, _)) = entries.iter().find(|entry| self.files[entry.0 as usize].text == text) {
            return index;
        }
        let index = self.files.len() as u32;
        entries.push((index, text.as_deref().map_or(u32::MAX, line_count)));
        self.files.push(File { name: name.to_owned(), text });
        index
    }

    /// Where a span is: at the call of its outermost macro, and as `#line` has it.
    pub fn position(&mut self, sources: &Sources, span: Span) -> Position {
        let offset = sources.site(span).start;
        let physical = sources.line_at(offset);
        let stated = sources.locate_in(&physical, offset);
        if (stated.file, stated.line) == (physical.file.name, physical.number) {
            return Position { file: self.read_file(physical.file), line: stated.line, column: stated.column };
        }
        // A position must lie within its file's text, if that has any.
        let holds_line = |entry: &&(u32, u32)| stated.line <= entry.1;
        let known = self.named.get(stated.file).and_then(|entries| entries.iter().find(holds_line)).copied();
        Position {
            file: known.map_or_else(|| self.file(stated.file, None), |entry| entry.0),
            line: stated.line,
            column: 0,
        }
    }
}

fn line_count(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32 + u32::from(!text.is_empty() && !text.ends_with('\n'))
}

/// The text with the same lines and columns, but without what would end it early or hide a line's end from a reader.
fn portable(text: &str) -> String {
    let (mut result, mut from) = (String::with_capacity(text.len()), 0);
    for at in memchr::memchr2_iter(0, b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n")) {
        result.push_str(&text[from..at]);
        result.push(if text.as_bytes()[at] == 0 { ' ' } else { '\n' });
        from = at + 1;
    }
    result + &text[from..]
}
