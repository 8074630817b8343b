//! Several files of one stage (GLSL 4.60 §4.2). Their tokens form one stream, and each file has its own macros,
//! version, extensions and global scope. What a file declares again is checked against the first declaration, and
//! then stands for it.

mod blocks;
mod exports;
mod globals;

use halfshade_ir::spv::StorageClass;
use halfshade_ir::{Annotation, Map, Stage, StructId, Type};

use super::{Binding, FunctionId, Parser, TokenId, VariableId};
use crate::extension::ExtSet;
use crate::symbol::Symbol;
use crate::token::Kind;
use crate::{Includer, Options, Profile, Source, Version};

/// How many files one module may be linked from.
const MAX_FILES: usize = 1000;

/// The names that files share. Those of different kinds do not clash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Variable(Symbol),
    Block(Symbol, StorageClass),
}

/// The first declaration of a variable, a constant or a block.
#[derive(Clone)]
struct First {
    id: VariableId,
    /// The latest file that has declared it.
    file: usize,
    annotations: Vec<Annotation>,
    /// Whether a file computes its initial value at run time.
    is_computed: bool,
    has_instance_name: bool,
}

#[derive(Default)]
pub struct Linker {
    /// The first token and the version of each file.
    pub(super) files: Vec<(TokenId, Version)>,
    /// The one being read.
    file: usize,
    /// The extensions that were enabled at the end of some earlier file.
    extensions: ExtSet,
    named_extensions: ExtSet,
    globals: Map<Key, First>,
    /// The different structs that have this name, or none.
    structs: Map<Option<Symbol>, Vec<StructId>>,
    /// The buffer references, each with the latest file that has given it members.
    references: Map<Symbol, (Type, Option<usize>)>,
    /// The functions that outlive the scope of their name: those of linked files, and those declared in a body.
    pub(super) functions: Map<Symbol, Vec<FunctionId>>,
}

impl Parser {
    /// Preprocesses the files, and leaves their tokens in the preprocessor, one file after the other.
    pub fn read_files(&mut self, files: &[Source], stage: Stage, options: &Options, includer: &mut dyn Includer) {
        self.linker.files.clear();
        if let [file] = files {
            self.pp.run(*file, stage, options, includer);
            return self.linker.files.push((0, self.pp.version));
        }
        let (mut tokens, mut numbers, mut directives, mut diagnostics) = (vec![], vec![], vec![], vec![]);
        for &file in files {
            let (pp, start, first_number) = (&mut self.pp, tokens.len() as TokenId, numbers.len() as u32);
            pp.run(file, stage, options, includer);
            pp.tokens
                .iter_mut()
                .filter(|token| token.kind == Kind::Number)
                .for_each(|token| token.value += first_number);
            tokens.append(&mut pp.tokens);
            numbers.append(&mut pp.numbers);
            directives.extend(pp.directives.drain(..).map(|(at, directive)| (start + at, directive)));
            diagnostics.extend(pp.diagnostics.drain(..).map(|(at, diagnostic)| (start + at, diagnostic)));
            self.linker.files.push((start, pp.version));
            if let Some(fault) = self.linker.fault(file, tokens.len()) {
                diagnostics.push((start, halfshade_ir::diagnostic::Diagnostic::error(None, fault)));
                pp.fatal = true;
            }
            if pp.fatal {
                break;
            }
        }
        let pp = &mut self.pp;
        (pp.tokens, pp.numbers, pp.directives, pp.diagnostics) = (tokens, numbers, directives, diagnostics);
    }

    #[inline]
    pub(super) fn is_linking(&self) -> bool {
        self.linker.files.len() > 1
    }

    /// Whether what is declared here is shared with other files.
    #[inline]
    pub(super) fn shares_declarations(&self) -> bool {
        self.is_linking() && self.names.is_global()
    }

    /// Goes to the start of a file. Of the earlier files' names, only the built-in ones stay.
    pub(super) fn begin_file(&mut self, index: usize) {
        (self.position, self.dialect.version) = self.linker.files[index];
        self.linker.file = index;
        if !self.is_linking() {
            return;
        }
        if index == 0 {
            self.linker = Linker { files: std::mem::take(&mut self.linker.files), ..Linker::default() };
            return;
        }
        self.linker.extensions = self.linker.extensions.or(self.dialect.extensions);
        self.linker.named_extensions = self.linker.named_extensions.or(self.named_extensions);
        let (variables, interner) = (&mut self.variables, &self.pp.interner);
        self.names.retain_globals(|symbol, binding| match binding {
            Binding::Variable(id) | Binding::Member(id, _) if interner.text(symbol).starts_with("gl_") => {
                // This file may redeclare it before its own first use.
                variables[id.index()].used = false;
                true
            }
            _ => false,
        });
        self.interface.defaults = Default::default();
    }

    /// Gives the module the newest version and all the extensions of its files.
    pub(super) fn end_files(&mut self) {
        if self.is_linking() {
            let newest = self.linker.files.iter().map(|file| file.1.number).max();
            self.dialect.version.number = newest.unwrap_or_default();
            self.dialect.extensions = self.dialect.extensions.or(self.linker.extensions);
            self.named_extensions = self.named_extensions.or(self.linker.named_extensions);
        }
    }

    /// The function of an earlier file or of a closed scope that has the name and the parameter types of one that is
    /// new here. If there is none, the new one is noted under `id`.
    pub(super) fn link_function(&mut self, function: &super::function::Function, id: FunctionId) -> Option<FunctionId> {
        let known = self.linker.functions.entry(function.symbol).or_default();
        let found = known.iter().copied().find(|&old| self.functions.has_parameters_of(old, function));
        known.extend(found.is_none().then_some(id));
        let count = known.len();
        self.check_overload_count(count, function.token);
        found
    }

    /// Reports that the declaration at `name` differs from that of the variable `first`.
    fn mismatch(&mut self, name: TokenId, first: TokenId, what: &str) {
        let sources = &self.pp.sources;
        let at = sources.locate(sources.site(self.token(first).span()).start);
        let message =
            format!("`{}` differs from its declaration at {}:{} in {what}", self.text(name), at.file, at.line);
        self.error_with_hint(name, message, "the files of a stage must agree on what they share");
    }
}

impl Linker {
    /// Why the file that has just been read cannot be linked.
    fn fault(&self, file: Source, tokens: usize) -> Option<String> {
        const MAX_TOKENS: usize = crate::preprocess::MAX_EXPANDED_TOKENS + crate::preprocess::MAX_SOURCE_BYTES;
        let is_es = |file: &(TokenId, Version)| file.1.profile == Profile::Es;
        if self.files.len() > MAX_FILES {
            Some(format!("the number of files to link exceeds the limit of {MAX_FILES}"))
        } else if tokens > MAX_TOKENS {
            Some(format!("the files to link exceed the limit of {MAX_TOKENS} tokens"))
        } else {
            (self.files.first().map(is_es) != self.files.last().map(is_es))
                .then(|| format!("ESSL and desktop GLSL cannot be linked: `{}` differs from the first file", file.name))
        }
    }
}
