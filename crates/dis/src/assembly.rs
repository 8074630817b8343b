//! The style of `spirv-dis`, which is the language of `spirv-as`.

use std::fmt::{self, Write};

use crate::Text;
use crate::decode::{Instruction, Module, Operand};
use crate::names::Names;

/// The first entries of Khronos's registry of generators. The header is a comment, so others go by their number.
const GENERATORS: &str = "Khronos,LunarG,Valve,Codeplay,NVIDIA,ARM,Khronos LLVM/SPIR-V Translator,\
    Khronos SPIR-V Tools Assembler,Khronos Glslang Reference Front End,Qualcomm,AMD,Intel,Imagination,\
    Google Shaderc over Glslang,Google spiregg,Google rspirv";
/// Where the opcodes start.
const INDENT: usize = 15;

pub fn header(module: &Module) -> String {
    let Module { version, generator, bound, schema, .. } = *module;
    let (tool, release) = (generator as usize >> 16, generator & 0xffff);
    let tool = GENERATORS.split(',').nth(tool).map_or_else(|| format!("Unknown({tool})"), String::from);
    let (major, minor) = (version >> 16, version >> 8 & 0xff);
    format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {tool}; {release}\n; Bound: {bound}\n; Schema: {schema}\n"
    )
}

pub struct Printer {
    pub names: Names,
}

impl Printer {
    fn id(&self, id: u32) -> String {
        self.names.get(&id).map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    fn operand(&self, f: &mut Text, operand: &Operand) -> fmt::Result {
        match operand {
            Operand::Id(id) => f.write_str(&self.id(*id)),
            Operand::Number(number) => write!(f, "{number}"),
            Operand::Text(text) => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            // `spirv-as` does not know this one's set.
            Operand::Extended(number, Some(item)) if item.name() == "DebugBreak" => write!(f, "{number}"),
            Operand::Enumerant(_, item) | Operand::Extended(_, Some(item)) => f.write_str(item.name()),
            Operand::Extended(number, None) => write!(f, "{number}"),
            Operand::Operation(item) => f.write_str(&item.name()["Op".len()..]),
            Operand::Mask(kind, 0) => f.write_str(kind.find(0).map_or("None", |item| item.name())),
            Operand::Mask(kind, mask) => {
                f.write_str(&kind.bits(*mask).map(|bit| bit.name()).collect::<Vec<_>>().join("|"))
            }
        }
    }

    pub fn instruction(&self, f: &mut Text, it: &Instruction) -> fmt::Result {
        let result = it.result.map(|id| self.id(id) + " = ").unwrap_or_default();
        write!(f, "{result:>INDENT$}{}", it.name)?;
        let ty = it.ty.map(Operand::Id);
        for operand in ty.iter().chain(it.operands.iter().map(|operand| &operand.0)) {
            f.write_str(" ")?;
            self.operand(f, operand)?;
        }
        writeln!(f)
    }
}
