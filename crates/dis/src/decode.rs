//! Splits a module into instructions and their operands, and finds any damage.

use std::fmt;

use halfshade_ir::Map;
use halfshade_ir::spv::Op;

use crate::grammar::{self, Category, Count, Item, Kind};
use crate::number::{Format, Number};
use crate::{Damage, MAGIC, MAX_BYTES, MAX_INSTRUCTIONS, MAX_TEXT};

const HEADER_WORDS: usize = 5;

pub struct Module<'a> {
    pub version: u32,
    pub generator: u32,
    pub bound: u32,
    pub schema: u32,
    words: &'a [u32],
}

pub struct Instruction<'a> {
    pub op: Op,
    pub name: &'static str,
    pub ty: Option<u32>,
    pub result: Option<u32>,
    /// The others, each with its words.
    pub operands: Vec<(Operand, &'a [u32])>,
}

pub enum Operand {
    Id(u32),
    Number(Number),
    Text(String),
    Enumerant(&'static Kind, &'static Item),
    Mask(&'static Kind, u32),
    /// The operation of an `OpSpecConstantOp`.
    Operation(&'static Item),
    /// The number of an extended instruction. A non-semantic set may be unknown.
    Extended(u32, Option<&'static Item>),
}

impl Instruction<'_> {
    /// The first word of an operand, or 0 if there is none.
    pub fn word(&self, index: usize) -> u32 {
        self.operands.get(index).and_then(|operand| operand.1.first()).copied().unwrap_or(0)
    }

    pub fn operand(&self, index: usize) -> Option<&Operand> {
        self.operands.get(index).map(|operand| &operand.0)
    }

    /// The last operand, if it is a string.
    pub fn text(&self) -> &str {
        if let Some((Operand::Text(text), _)) = self.operands.last() { text } else { "" }
    }

    /// The type that this declares, if that is an integer or a float.
    pub fn format(&self) -> Option<Format> {
        match self.op {
            Op::TypeInt => Some(Format::Integer { width: self.word(0), signed: self.word(1) != 0 }),
            Op::TypeFloat => {
                let encoding = if let Some(Operand::Enumerant(_, item)) = self.operand(1) { item.name() } else { "" };
                Some(Format::Float { width: self.word(0), encoding })
            }
            _ => None,
        }
    }
}

pub fn not_a_module() -> Damage {
    Damage::at(0, format!("this is not a SPIR-V module, which starts with the number {MAGIC:#010x}"))
}

pub fn module(words: &[u32]) -> Result<Module<'_>, Damage> {
    let &[MAGIC, version, generator, bound, schema, ..] = words else {
        let is_cut = words.first() == Some(&MAGIC);
        return Err(if is_cut { Damage::at(words.len(), "the module ends inside its header") } else { not_a_module() });
    };
    if version & 0xffff_00ff != 0x0001_0000 {
        return Err(Damage::at(1, format!("{version:#010x} is not a version of SPIR-V")));
    }
    if size_of_val(words) > MAX_BYTES {
        return Err(Damage::at(
            MAX_BYTES / 4,
            format!("the module is larger than the limit of {} MiB", MAX_BYTES >> 20),
        ));
    }
    Ok(Module { version, generator, bound, schema, words })
}

impl Module<'_> {
    /// Decodes one instruction after another, and keeps none. `visit` fails when it has made too much text.
    pub fn visit(&self, mut visit: impl FnMut(&Instruction) -> fmt::Result) -> Result<(), Damage> {
        let Module { words, bound, .. } = *self;
        let mut reader =
            Reader { words, at: HEADER_WORDS, end: 0, bound, formats: Map::default(), sets: Map::default() };
        let mut count = 0;
        while reader.at < words.len() {
            count += 1;
            if count > MAX_INSTRUCTIONS {
                return Err(reader.damage(format!("there are more instructions than the limit of {MAX_INSTRUCTIONS}")));
            }
            let start = reader.at;
            let too_long =
                |_| Damage::at(start, format!("the text is longer than the limit of {} MiB", MAX_TEXT >> 20));
            visit(&reader.instruction()?).map_err(too_long)?;
        }
        Ok(())
    }
}

struct Reader<'a> {
    words: &'a [u32],
    at: usize,
    /// Where the current instruction ends.
    end: usize,
    bound: u32,
    /// Of each numeric type, and of each value that has one.
    formats: Map<u32, Format>,
    /// `None` for an unknown set that is non-semantic, whose operands are all ids.
    sets: Map<u32, Option<&'static Kind>>,
}

impl<'a> Reader<'a> {
    fn instruction(&mut self) -> Result<Instruction<'a>, Damage> {
        let start = self.at;
        let (length, opcode) = ((self.words[start] >> 16) as usize, self.words[start] & 0xffff);
        let item = grammar::instruction(opcode).ok_or_else(|| self.damage(format!("unknown opcode {opcode}")))?;
        let name = item.name();
        (self.at, self.end) = (start + 1, start + length);
        if length == 0 {
            return Err(Damage::at(start, format!("{name} has a length of 0 words")));
        }
        if self.end > self.words.len() {
            return Err(Damage::at(start, format!("the module ends inside {name}, which has {length} words")));
        }
        let mut it = Instruction { op: Op(opcode as u16), name, ty: None, result: None, operands: Vec::new() };
        self.operands(&mut it, item.operands())?;
        if self.at < self.end {
            return Err(self.damage(format!("{name} has more words than operands")));
        }
        let Some(result) = it.result else { return Ok(it) };
        if let Some(format) = it.format().or_else(|| self.formats.get(&it.ty?).copied()) {
            self.formats.insert(result, format);
        } else if it.op == Op::ExtInstImport {
            let set = grammar::extended_set(it.text());
            if set.is_none() && !it.text().starts_with("NonSemantic.") {
                return Err(Damage::at(start, format!("unknown instruction set {:?}", it.text())));
            }
            self.sets.insert(result, set);
        }
        Ok(it)
    }

    fn damage(&self, message: String) -> Damage {
        Damage::at(self.at, message)
    }

    fn operands(
        &mut self,
        it: &mut Instruction<'a>,
        syntax: impl Iterator<Item = (&'static Kind, Count)>,
    ) -> Result<(), Damage> {
        for (kind, count) in syntax {
            if count == Count::One || self.at < self.end {
                self.operand(it, kind, kind.category)?;
            }
            while count == Count::Any && self.at < self.end {
                self.operand(it, kind, kind.category)?;
            }
        }
        Ok(())
    }

    /// Reads one operand, and those that it brings along.
    fn operand(&mut self, it: &mut Instruction<'a>, kind: &'static Kind, category: Category) -> Result<(), Damage> {
        use Category::*;
        let rest = &self.words[self.at..self.end];
        let &word = rest.first().ok_or_else(|| self.damage(format!("{} lacks an operand", it.name)))?;
        let (at, name) = (self.at, it.name);
        let unknown = |what: &str| Damage::at(at, format!("{name} has the unknown {what} {word}"));
        let mut pair = |first, second| [first, second].into_iter().try_for_each(|part| self.operand(it, kind, part));
        let (operand, length) = match category {
            PairIdRefIdRef => return pair(IdRef, IdRef),
            PairIdRefLiteralInteger => return pair(IdRef, LiteralInteger),
            PairLiteralIntegerIdRef => return pair(LiteralContextDependentNumber, IdRef),
            IdResultType | IdResult | IdRef | IdScope | IdMemorySemantics => {
                if word == 0 || word >= self.bound {
                    let last = self.bound.saturating_sub(1);
                    return Err(self.damage(format!("{} has the id {word}, and the ids are 1 to {last}", it.name)));
                }
                (Operand::Id(word), 1)
            }
            LiteralInteger | Instructions => (Operand::Number(Number { format: Format::WORD, bits: word.into() }), 1),
            LiteralFloat => (Operand::Number(Number { format: Format::FLOAT, bits: word.into() }), 1),
            LiteralContextDependentNumber => self.number(it, rest)?,
            LiteralString => {
                let bytes: Vec<u8> =
                    rest.iter().flat_map(|word| word.to_le_bytes()).take_while(|&it| it != 0).collect();
                if bytes.len() == rest.len() * 4 {
                    return Err(self.damage(format!("a string of {} has no end", it.name)));
                }
                (Operand::Text(String::from_utf8_lossy(&bytes).into()), bytes.len() / 4 + 1)
            }
            ValueEnum => (Operand::Enumerant(kind, kind.find(word).ok_or_else(|| unknown(kind.name()))?), 1),
            BitEnum if kind.bits(word).count() as u32 != word.count_ones() => return Err(unknown(kind.name())),
            BitEnum => (Operand::Mask(kind, word), 1),
            LiteralSpecConstantOpInteger => {
                let item = grammar::instruction(word).filter(|_| it.operands.is_empty());
                (Operand::Operation(item.ok_or_else(|| unknown("operation"))?), 1)
            }
            LiteralExtInstInteger => {
                let set = self.sets.get(&it.word(0)).filter(|_| it.operands.len() == 1);
                let set = set.ok_or_else(|| self.damage(format!("{} names no imported set", it.name)))?;
                let item = set.and_then(|set| set.find(word));
                if item.is_none() && set.is_some_and(|set| !set.name().starts_with("NonSemantic.")) {
                    return Err(unknown("extended instruction"));
                }
                (Operand::Extended(word, item), 1)
            }
        };
        self.at += length;
        let more: Vec<_> = match operand {
            Operand::Enumerant(_, item) | Operand::Extended(_, Some(item)) => item.operands().collect(),
            Operand::Mask(kind, mask) => kind.bits(mask).flat_map(Item::operands).collect(),
            Operand::Operation(item) => {
                item.operands().filter(|operand| !matches!(operand.0.category, IdResultType | IdResult)).collect()
            }
            _ => Vec::new(),
        };
        match category {
            IdResultType => it.ty = Some(word),
            IdResult => it.result = Some(word),
            _ => it.operands.push((operand, &rest[..length])),
        }
        self.operands(it, more.into_iter())
    }

    /// A literal of the instruction's type, or of the type of a switch's selector.
    fn number(&self, it: &Instruction, rest: &[u32]) -> Result<(Operand, usize), Damage> {
        let format = self.formats.get(&it.ty.unwrap_or(it.word(0))).filter(|format| format.is_known());
        let &format = format.ok_or_else(|| self.damage(format!("{} has a number of no known type", it.name)))?;
        let words = rest.get(..format.width().div_ceil(32) as usize);
        let words = words.ok_or_else(|| self.damage(format!("a number of {} is cut short", it.name)))?;
        let bits = words.iter().rev().fold(0, |sum, &word| sum << 32 | u64::from(word));
        Ok((Operand::Number(Number { format, bits }), words.len()))
    }
}
