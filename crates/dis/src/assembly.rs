//! The style of `spirv-dis`, which is the language of `spirv-as`.

use std::fmt::{self, Display, Formatter};

use crate::decode::{Module, Operand};
use crate::names::Names;

/// The first entries of Khronos's registry of generators. The header is a comment, so others go by their number.
const GENERATORS: &str = "Khronos,LunarG,Valve,Codeplay,NVIDIA,ARM,Khronos LLVM/SPIR-V Translator,\
    Khronos SPIR-V Tools Assembler,Khronos Glslang Reference Front End,Qualcomm,AMD,Intel,Imagination,\
    Google Shaderc over Glslang,Google spiregg,Google rspirv";
/// Where the opcodes start.
const INDENT: usize = 15;

pub struct Assembly<'a> {
    pub module: Module<'a>,
    pub names: Names,
}

impl Assembly<'_> {
    fn id(&self, id: u32) -> String {
        self.names.get(&id).map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    fn operand(&self, f: &mut Formatter, operand: &Operand) -> fmt::Result {
        match operand {
            Operand::Id(id) => f.write_str(&self.id(*id)),
            Operand::Number(number) => number.fmt(f),
            Operand::Text(text) => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            // `spirv-as` does not know this one's set.
            Operand::Extended(number, Some(item)) if item.name() == "DebugBreak" => number.fmt(f),
            Operand::Enumerant(_, item) | Operand::Extended(_, Some(item)) => f.write_str(item.name()),
            Operand::Extended(number, None) => number.fmt(f),
            Operand::Operation(item) => f.write_str(&item.name()["Op".len()..]),
            Operand::Mask(kind, 0) => f.write_str(kind.find(0).map_or("None", |item| item.name())),
            Operand::Mask(kind, mask) => {
                f.write_str(&kind.bits(*mask).map(|bit| bit.name()).collect::<Vec<_>>().join("|"))
            }
        }
    }
}

impl Display for Assembly<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Module { version, generator, bound, schema, .. } = self.module;
        let (tool, release) = (generator as usize >> 16, generator & 0xffff);
        let tool = GENERATORS.split(',').nth(tool).map_or_else(|| format!("Unknown({tool})"), String::from);
        writeln!(f, "; SPIR-V\n; Version: {}.{}", version >> 16, version >> 8 & 0xff)?;
        writeln!(f, "; Generator: {tool}; {release}\n; Bound: {bound}\n; Schema: {schema}")?;
        for instruction in &self.module.instructions {
            let result = instruction.result.map(|id| self.id(id) + " = ").unwrap_or_default();
            write!(f, "{result:>INDENT$}{}", instruction.name)?;
            let ty = instruction.ty.map(Operand::Id);
            for operand in ty.iter().chain(instruction.operands.iter().map(|operand| &operand.0)) {
                f.write_str(" ")?;
                self.operand(f, operand)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
