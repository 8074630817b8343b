//! The options of `--to hlsl`: the shader model, and the registers of resources.

use clap::Args;
use halfshade::Options;
use halfshade::hlsl::{Register, RegisterClass, ShaderModel, Slot};

type Mapping = (Slot, Option<RegisterClass>, Register);

#[derive(Args)]
pub struct HlslOptions {
    /// The highest shader model that HLSL may need, from 6.0 to 6.6 [default: the lowest that suffices]
    #[arg(long, value_name = "X.Y")]
    shader_model: Option<ShaderModel>,
    /// Give a resource a register of HLSL, as in 0:3=5,1 or 0:3=s2 or push-constants=b0,4
    #[arg(long = "register", value_name = "SET:BINDING=[CLASS]INDEX[,SPACE]", value_parser = mapping)]
    registers: Vec<Mapping>,
}

impl HlslOptions {
    pub fn is_given(&self) -> bool {
        self.shader_model.is_some() || !self.registers.is_empty()
    }

    pub fn apply(&self, options: &mut Options) {
        if let Some(model) = self.shader_model {
            options.shader_model(model);
        }
        for &(slot, class, register) in &self.registers {
            options.register(slot, class, register);
        }
    }
}

fn mapping(text: &str) -> Result<Mapping, &'static str> {
    use RegisterClass::*;
    let parse = || {
        let (slot, register) = text.split_once('=')?;
        let slot = match slot {
            "push-constants" => Slot::PushConstants,
            "workgroup-count" => Slot::WorkgroupCount,
            _ => slot.split_once(':').and_then(|(set, binding)| {
                Some(Slot::Binding { set: set.parse().ok()?, binding: binding.parse().ok()? })
            })?,
        };
        let class = [ConstantBuffer, ShaderResource, UnorderedAccess, Sampler]
            .into_iter()
            .find(|class| register.starts_with(class.letter()));
        let register = &register[usize::from(class.is_some())..];
        let (index, space) = register.split_once(',').unwrap_or((register, "0"));
        Some((slot, class, Register { space: space.parse().ok()?, index: index.parse().ok()? }))
    };
    parse()
        .ok_or("the left side is SET:BINDING, push-constants or workgroup-count, and the right one like 5, t5 or t5,1")
}
