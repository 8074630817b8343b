//! Generates docs/extensions.md from the compiler's tables. `UPDATE_DOCS=1` rewrites the page.

use halfshade_glsl::catalog::names_of;
use halfshade_glsl::extension::Ext;

const HEAD: &str = "# GLSL extensions

`#extension` takes the extensions below. Any other is an error with `require`, and a warning with `enable`. `warn` acts
as `enable`, and gives no warning. `#extension all : warn` allows the use of every extension, but changes no rule for
one that the shader does not name. The page is
generated from the compiler's tables: `UPDATE_DOCS=1 cargo test -p halfshade-testing --test extensions`.

An extension that lists no names changes rules, or adds only what its GLSL version has already. One whose features
SPIR-V lacks, such as bindless textures, external images or bounding boxes, can be enabled, but using those features is
an error.

| Extension | Names that it adds |
|---|---|
";
const SHOWN: usize = 6;

#[test]
fn the_page_lists_the_tables() {
    let mut page = HEAD.to_owned();
    for extension in Ext::all() {
        let names = names_of(extension);
        let shown: Vec<String> = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
        let more = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
        page += &format!("| {} | {}{more} |\n", extension.name(), shown.join(", "));
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/extensions.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().lines().eq(page.lines()), "the page is outdated: see its head");
}
