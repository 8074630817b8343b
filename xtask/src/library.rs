//! Builds the C library, and installs it under a prefix with a pkg-config file.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Result;
use crate::process::{cargo, output};

const NAME: &str = "halfshade_shaderc";

/// pkg-config splits its values as a shell does, and has variables and comments.
fn escape(path: &Path) -> Result<String> {
    let text =
        path.to_str().filter(|text| !text.contains(['\n', '\r', '$'])).ok_or("pkg-config cannot name this prefix")?;
    let text = text.replace(std::path::MAIN_SEPARATOR, "/");
    Ok(text.chars().flat_map(|it| " \t\\#'\"".contains(it).then_some('\\').into_iter().chain([it])).collect())
}

pub fn install(prefix: &Path, profile: &str) -> Result {
    let mut command = cargo("rustc");
    command.args(["--locked", "--package=halfshade-shaderc", "--lib", "--message-format=json", "--profile", profile]);
    let (messages, folder) = (output(command.args(["--", "--print=native-static-libs"]))?, prefix.join("lib"));
    fs::create_dir_all(folder.join("pkgconfig"))?;
    let mut system_libraries = String::new();
    for message in messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        if let Some(listed) =
            message["message"]["message"].as_str().and_then(|it| it.strip_prefix("native-static-libs: "))
        {
            system_libraries = listed.into();
        }
        let files = message["filenames"].as_array().filter(|_| message["target"]["name"] == NAME).into_iter().flatten();
        for file in files.filter_map(Value::as_str).filter(|file| !file.ends_with(".rlib")).map(PathBuf::from) {
            // A program may have the old file mapped, so it is replaced and not written over.
            let (installed, fresh) =
                (folder.join(file.file_name().unwrap_or_default()), folder.join(format!(".{NAME}.new")));
            fs::copy(&file, &fresh)?;
            fs::rename(&fresh, &installed)?;
            println!("{}", installed.display());
        }
    }
    let description = format!(
        "prefix={}\nlibdir=${{prefix}}/lib\n\nName: halfshade-shaderc\n\
         Description: The halfshade shader compiler behind libshaderc's C interface\nVersion: {}\n\
         Libs: -L${{libdir}} -l{NAME}\nLibs.private: {system_libraries}\n",
        escape(&std::path::absolute(prefix)?)?,
        env!("CARGO_PKG_VERSION"),
    );
    let path = folder.join("pkgconfig/halfshade-shaderc.pc");
    fs::write(&path, description)?;
    println!("{}", path.display());
    Ok(())
}
