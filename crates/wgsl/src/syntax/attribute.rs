//! Parses attributes and directives, and checks where they stand. Diagnostic filters take effect here (§2.3.3, §4, §12).

use halfshade_ir::Stage;
use halfshade_ir::diagnostic::Diagnostic;

use super::parser::Parser;
use super::{Attribute, Extensions, Kind, Level, NodeKind, TokenId};
use crate::{Result, warn};

const LANGUAGE_EXTENSIONS: [&str; 13] = [
    "readonly_and_readwrite_storage_textures",
    "packed_4x8_integer_dot_product",
    "unrestricted_pointer_parameters",
    "pointer_composite_access",
    "uniform_buffer_standard_layout",
    "subgroup_id",
    "subgroup_uniformity",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "linear_indexing",
    "immediate_address_space",
    "fragment_depth",
    "buffer_view",
];

/// What a list of attributes stands before.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Variable,
    Override,
    Function,
    /// A parameter or a return type.
    Signature,
    Member,
    /// A statement that holds others, or its braces.
    Statement,
    Other,
}

/// An attribute, how many arguments it takes at least and at most, and where it may stand.
fn describe(name: &str) -> Option<(Attribute, usize, usize, &'static [Site])> {
    const INTERFACE: &[Site] = &[Site::Signature, Site::Member];
    Some(match name {
        "align" => (Attribute::Align, 1, 1, &[Site::Member]),
        "binding" => (Attribute::Binding, 1, 1, &[Site::Variable]),
        "blend_src" => (Attribute::BlendSrc, 1, 1, &[Site::Member]),
        "builtin" => (Attribute::Builtin, 1, 2, INTERFACE),
        "compute" => (Attribute::Stage(Stage::Compute), 0, 0, &[Site::Function]),
        "fragment" => (Attribute::Stage(Stage::Fragment), 0, 0, &[Site::Function]),
        "group" => (Attribute::Group, 1, 1, &[Site::Variable]),
        "id" => (Attribute::Id, 1, 1, &[Site::Override]),
        "interpolate" => (Attribute::Interpolate, 1, 2, INTERFACE),
        "invariant" => (Attribute::Invariant, 0, 0, INTERFACE),
        "location" => (Attribute::Location, 1, 1, INTERFACE),
        "must_use" => (Attribute::MustUse, 0, 0, &[Site::Function]),
        "size" => (Attribute::Size, 1, 1, &[Site::Member]),
        "subgroup_size" => (Attribute::SubgroupSize, 1, 1, &[Site::Function]),
        "vertex" => (Attribute::Stage(Stage::Vertex), 0, 0, &[Site::Function]),
        "workgroup_size" => (Attribute::WorkgroupSize, 1, 3, &[Site::Function]),
        _ => return None,
    })
}

/// The symbols of the name of a triggering rule, which has one part or two.
type Rule = (u32, Option<u32>);
type Controls = halfshade_ir::Map<Rule, Level>;

/// For each [`Site`], the first attribute of a list that cannot stand there.
#[derive(Clone, Copy, Default)]
pub struct Misplaced([Option<TokenId>; Site::Other as usize + 1]);

impl Misplaced {
    fn add(&mut self, token: TokenId, sites: &[Site]) {
        for (site, first) in self.0.iter_mut().enumerate() {
            if !sites.iter().any(|&allowed| allowed as usize == site) {
                first.get_or_insert(token);
            }
        }
    }
}

impl Parser<'_> {
    /// Attributes that stand before something known. The caller restores the filters where their range ends.
    #[inline]
    pub fn attributes(&mut self, site: Site) -> Result {
        if self.peek() == Kind::At { self.attribute_list().and_then(|list| self.place(list, site)) } else { Ok(()) }
    }

    pub fn place(&self, list: Misplaced, site: Site) -> Result {
        let Some(token) = list.0[site as usize] else { return Ok(()) };
        let place = match site {
            Site::Variable => "on a variable",
            Site::Override => "on an `override`",
            Site::Function => "on a function",
            Site::Signature => "on a parameter or a return type",
            Site::Member => "on a member of a struct",
            Site::Statement | Site::Other => "here",
        };
        Err(self.syntax.error(token, format!("`@{}` is not allowed {place}", self.syntax.text(token))))
    }

    pub fn attribute_list(&mut self) -> Result<Misplaced> {
        let (mut misplaced, mut controls) = (Misplaced::default(), Controls::default());
        let (mut seen, mut count) = ([None; 17], 0);
        while self.eat(Kind::At) {
            let token = self.word("the name of an attribute")?;
            let text = self.syntax.text(token);
            if text == "diagnostic" {
                misplaced.add(token, &[Site::Function, Site::Statement]);
                self.diagnostic_control(&mut controls, false)?;
                continue;
            }
            let Some((name, least, most, sites)) = describe(text) else {
                let fault = if text == "const" { "is only for built-in functions" } else { "is not an attribute" };
                return Err(self.syntax.error(token, format!("`@{text}` {fault}")));
            };
            misplaced.add(token, sites);
            if seen[..count].contains(&Some(name)) {
                return Err(self.syntax.error(token, format!("`@{text}` is given twice")));
            }
            (seen[count], count) = (Some(name), count + 1);
            let mut arguments = 0;
            if most > 0 {
                self.expect(Kind::ParenLeft, "`(`")?;
                arguments = match name {
                    // The checker reads these names from the tokens.
                    Attribute::Builtin | Attribute::Interpolate => {
                        self.list(Kind::ParenRight, "`)`", |parser| parser.word("a name").map(drop))?
                    }
                    _ => self.list(Kind::ParenRight, "`)`", Self::value)?,
                };
            }
            if !(least..=most).contains(&arguments) || (most == 0 && self.peek() == Kind::ParenLeft) {
                let number = ["no arguments", "one argument", "one or two arguments", "one to three arguments"][most];
                return Err(self.syntax.error(token, format!("`@{}` takes {number}", self.syntax.text(token))));
            }
            self.push(NodeKind::Attribute { name, arguments: arguments as u8 }, token);
        }
        Ok(misplaced)
    }

    fn diagnostic_control(&mut self, controls: &mut Controls, may_repeat: bool) -> Result {
        self.expect(Kind::ParenLeft, "`(`")?;
        let severity = self.word("a severity")?;
        let level = match self.syntax.text(severity) {
            "error" => Level::Error,
            "warning" => Level::Warning,
            "info" => Level::Info,
            "off" => Level::Off,
            _ => return Err(self.syntax.error(severity, "a severity is `error`, `warning`, `info` or `off`")),
        };
        self.expect(Kind::Comma, "`,`")?;
        let name = self.word("the name of a rule")?;
        let second = if self.eat(Kind::Period) { Some(self.word("the name of a rule")?) } else { None };
        self.eat(Kind::Comma);
        self.expect(Kind::ParenRight, "`)`")?;
        let rule = (self.syntax.token(name).data, second.map(|second| self.syntax.token(second).data));
        if controls.insert(rule, level).is_some_and(|earlier| earlier != level || !may_repeat) {
            return Err(self.syntax.error(name, "another diagnostic filter here already sets this rule"));
        }
        match self.syntax.text(name) {
            // A rule of two names belongs to another implementation.
            _ if second.is_some() => {}
            "derivative_uniformity" => self.filters.derivative_uniformity = level,
            "subgroup_uniformity" => self.filters.subgroup_uniformity = level,
            text => warn(self.warnings, || {
                Diagnostic::warning(self.syntax.span(name), format!("`{text}` is not a diagnostic rule"))
                    .with_hint("the rules are `derivative_uniformity` and `subgroup_uniformity`")
            }),
        }
        Ok(())
    }

    pub fn directives(&mut self) -> Result {
        let mut controls = Controls::default();
        loop {
            let kind = self.peek();
            if !matches!(kind, Kind::Diagnostic | Kind::Enable | Kind::Requires) {
                break;
            }
            self.advance();
            if kind == Kind::Diagnostic {
                self.diagnostic_control(&mut controls, true)?;
                self.expect(Kind::Semicolon, "`;`")?;
            } else if self.peek() == Kind::Semicolon {
                return Err(self.unexpected("the name of an extension"));
            } else {
                self.list(Kind::Semicolon, "`;`", |parser| parser.extension(kind))?;
            }
        }
        // Controlling the size of subgroups is of no use without them, and brings them along.
        if self.syntax.extensions.contains(Extensions::SUBGROUP_SIZE_CONTROL) {
            self.syntax.extensions |= Extensions::SUBGROUPS;
        }
        Ok(())
    }

    fn extension(&mut self, directive: Kind) -> Result {
        let token = self.word("the name of an extension")?;
        let text = self.syntax.text(token);
        let is_spelled = |name: &str| name.bytes().map(|byte| byte.to_ascii_lowercase()).eq(text.bytes());
        let (what, known) = match Extensions::all().iter_names().find(|(name, _)| is_spelled(name)) {
            Some((_, extension)) if directive == Kind::Enable => {
                self.syntax.extensions |= extension;
                return Ok(());
            }
            _ if directive == Kind::Enable => {
                ("an extension", Extensions::all().iter_names().map(|(name, _)| name.to_lowercase()).collect())
            }
            _ if LANGUAGE_EXTENSIONS.contains(&text) => return Ok(()),
            _ => ("a language extension", LANGUAGE_EXTENSIONS.map(String::from).to_vec()),
        };
        let hint = format!("there are: {}", known.join(", "));
        Err(self.syntax.error_with_hint(token, format!("`{text}` is not {what} that halfshade has"), &hint))
    }
}
