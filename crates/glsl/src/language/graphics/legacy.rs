//! What OpenGL and OpenGL ES have and SPIR-V has no built-in for. The old fragment outputs become plain outputs, and
//! the rest is refused.

use halfshade_ir::spv::Decoration;
use halfshade_ir::{Type, Value};

use crate::extension::Ext::{self, *};
use crate::language::VEC4;
use crate::parse::{Marks, Parse, Parser, Precision, Storage, TokenId};
use crate::resources::Limit;
use crate::table::Table;
use crate::table::gate::{Gate, NEVER, Stages};
use crate::table::keyword::{Keyword, keyword};
use crate::table::variable::{Length, Origin, VariableRow, variable};

const OLD_OUTPUT: &Gate = &Gate::DESKTOP.stages(Stages::FRAGMENT);
const DUAL_SOURCE: &Gate = &Gate::extension(&[EXT_blend_func_extended]).stages(Stages::FRAGMENT);
const YUV: &Gate = &Gate::extension(&[EXT_YUV_target]);

const fn control(extensions: &'static [Ext]) -> Gate {
    Gate::extension(extensions).stages(Stages::TESS_CONTROL)
}

const fn color(name: &'static str) -> VariableRow {
    variable(name, VEC4, Origin::Plain(Storage::Out), OLD_OUTPUT).on_declare(declare_color)
}

const fn second_color(name: &'static str) -> VariableRow {
    variable(name, VEC4, Origin::Plain(Storage::Out), DUAL_SOURCE).es_precision(Precision::Medium).on_declare(
        |parser, pointer, _| {
            parser.ir.decorate(pointer, Decoration::Location, &[0]);
            parser.ir.decorate(pointer, Decoration::Index, &[1]);
        },
    )
}

const fn bounding_box(name: &'static str, gate: &'static Gate) -> VariableRow {
    variable(name, VEC4, Origin::Plain(Storage::Out), gate)
        .array(Length::Fixed(2))
        .marks(Marks::PATCH)
        .on_declare(|parser, _, token| _ = parser.interface.graphics.inexpressible.get_or_insert(token))
}

pub const TABLE: Table = Table {
    keywords: &[
        keyword(
            "samplerExternalOES",
            Keyword::Type(external),
            &Gate::extension(&[OES_EGL_image_external_essl3, OES_EGL_image_external]),
        ),
        keyword("__samplerExternal2DY2YEXT", Keyword::Type(external), YUV),
        keyword("yuvCscStandardEXT", Keyword::Type(external), YUV),
    ],
    variables: &[
        color("gl_FragColor"),
        color("gl_FragData").array(Length::Limit(Limit::MaxDrawBuffers)),
        second_color("gl_SecondaryFragColorEXT"),
        second_color("gl_SecondaryFragDataEXT").array(Length::Limit(Limit::MaxDualSourceDrawBuffersEXT)),
        variable(
            "gl_MaxDualSourceDrawBuffersEXT",
            Type::I32,
            Origin::Limit(&[Limit::MaxDualSourceDrawBuffersEXT]),
            DUAL_SOURCE,
        ),
        bounding_box("gl_BoundingBox", &Gate::since(NEVER, 320).stages(Stages::TESS_CONTROL)),
        bounding_box("gl_BoundingBoxEXT", &control(&[EXT_primitive_bounding_box])),
        bounding_box("gl_BoundingBoxOES", &control(&[OES_primitive_bounding_box])),
    ],
    ..Table::EMPTY
};

fn external(parser: &mut Parser) -> Parse<Type> {
    let token = parser.position - 1;
    let message = format!("SPIR-V has no `{}`", parser.text(token));
    parser.error_with_hint(token, message, "use a `sampler2D`, and set up the conversion in the API's sampler");
    Ok(Type::ERROR)
}

const OWN_OUTPUT: &str = "declare an output such as `layout(location = 0) out vec4 color;`, and write that";

fn declare_color(parser: &mut Parser, pointer: Value, token: TokenId) {
    if parser.dialect.version.number >= 420 && parser.dialect.version.profile != crate::Profile::Compatibility {
        parser.error_with_hint(token, format!("`{}` is not in this version", parser.text(token)), OWN_OUTPUT);
    } else if parser.interface.graphics.implicit_output.replace(token).is_some() {
        parser.error(token, "a shader can use `gl_FragColor` or `gl_FragData`, but not both");
    }
    parser.ir.decorate(pointer, Decoration::Location, &[0]);
}

/// These faults are of the shader as a whole, so they wait until it has no others.
pub fn finish(parser: &mut Parser) {
    if parser.errors > 0 {
        return;
    }
    if let Some(token) = parser.interface.graphics.inexpressible {
        let message = format!("SPIR-V has no `{}`", parser.text(token));
        parser.error_with_hint(token, message, "remove its uses: it is only a hint to the implementation");
    }
    if let Some(token) = parser.interface.graphics.implicit_output
        && parser.interface.declared.iter().any(|&id| parser.variable(id).storage == Storage::Out)
    {
        let message = format!("`{}` cannot be used beside outputs that the shader declares", parser.text(token));
        parser.error_with_hint(token, message, OWN_OUTPUT);
    }
}
