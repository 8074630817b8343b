//! Checks which operations, capabilities, decorations and extensions a SPIR-V module has.

use std::collections::HashSet;
use std::sync::LazyLock;

use halfshade_ir::spv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, Std450, StorageClass};

use crate::{Result, report};

/// How a test names the numbers of one kind.
type Naming = (&'static str, fn(u16) -> Option<&'static str>);

const OP: Naming = ("Op", |number| Op(number).grammar_name());
const STD450: Naming = ("Std450.", |number| Std450(number).grammar_name());
const CAPABILITY: Naming = ("Capability.", |number| Capability(number).grammar_name());
const DECORATION: Naming = ("Decoration.", |number| Decoration(number).grammar_name());
const BUILT_IN: Naming = ("BuiltIn.", |number| BuiltIn(number).grammar_name());
const MODE: Naming = ("ExecutionMode.", |number| ExecutionMode(number).grammar_name());
const CLASS: Naming = ("StorageClass.", |number| StorageClass(number).grammar_name());

fn name((prefix, lookup): Naming, number: u32) -> Option<String> {
    lookup(number.try_into().ok()?).map(|name| format!("{prefix}{name}"))
}

/// Every name, so that a misspelt one cannot pass as absent.
static KNOWN: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let namings = [OP, STD450, CAPABILITY, DECORATION, BUILT_IN, MODE, CLASS].into_iter();
    namings.flat_map(|naming| (0..=u16::MAX.into()).filter_map(move |number| name(naming, number))).collect()
});

fn string(words: &[u32]) -> String {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).map(char::from).collect()
}

fn names(module: &[u32]) -> Result<HashSet<String>> {
    let (mut names, mut std450) = (HashSet::new(), None);
    let mut rest = module.get(5..).ok_or("the module has no header")?;
    while let Some(&first) = rest.first() {
        let operands = rest.get(1..first as usize >> 16).ok_or("an instruction has a wrong length")?;
        rest = &rest[operands.len() + 1..];
        names.extend(name(OP, first & 0xffff));
        names.extend(match (Op(first as u16), operands) {
            (Op::Capability, &[capability]) => name(CAPABILITY, capability),
            (Op::Extension, _) => Some(string(operands)),
            (Op::ExtInstImport, [id, set @ ..]) if string(set) == "GLSL.std.450" => {
                std450 = Some(*id);
                None
            }
            (Op::ExtInst, &[_, _, set, instruction, ..]) if Some(set) == std450 => name(STD450, instruction),
            (Op::ExecutionMode | Op::ExecutionModeId, &[_, mode, ..]) => name(MODE, mode),
            (Op::TypePointer, &[_, class, _]) => name(CLASS, class),
            (Op::Decorate, &[_, decoration, value]) | (Op::MemberDecorate, &[_, _, decoration, value])
                if decoration == Decoration::BuiltIn.0.into() =>
            {
                name(BUILT_IN, value)
            }
            (Op::Decorate, &[_, decoration, ..]) | (Op::MemberDecorate, &[_, _, decoration, ..]) => {
                name(DECORATION, decoration)
            }
            _ => None,
        });
    }
    Ok(names)
}

/// Checks that the module has the names that are paired with `true`, and lacks the others.
pub fn check(module: &[u32], expected: &[(String, bool)]) -> Result {
    let present = names(module)?;
    let faults = expected.iter().filter_map(|(name, wanted)| match present.contains(name) {
        true => (!wanted).then(|| format!("the module has {name}")),
        false if !name.starts_with("SPV_") && !KNOWN.contains(name) => Some(format!("`{name}` is not a known name")),
        false => wanted.then(|| format!("the module lacks {name}")),
    });
    report(faults.collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_what_is_there_and_nothing_else() {
        let module = [0x0723_0203, 0x10000, 0, 1, 0, 0x2_0011, 9];
        let holds = |name: &str, wanted| super::check(&module, &[(name.into(), wanted)]).is_ok();
        assert!(holds("Capability.Float16", true) && holds("OpFAdd", false));
        assert!(!holds("Capability.Float16", false) && !holds("OpFAdd", true) && !holds("OpFAd", false));
    }
}
