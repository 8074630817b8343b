//! Shows a diagnostic with its source lines.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use crate::{Diagnostic, Location, Severity};

impl Diagnostic {
    /// The message, the source line with a caret, the hint and the notes. `color` adds a terminal's escape codes.
    pub fn render(&self, color: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let main = level
            .primary_title(&self.message)
            .elements(self.location.iter().map(quote))
            .elements(self.hint.iter().map(|hint| Level::HELP.message(hint)));
        let notes =
            self.notes.iter().map(|note| Level::NOTE.primary_title(&note.message).element(quote(&note.location)));
        let groups: Vec<_> = std::iter::once(main).chain(notes).collect();
        if color { Renderer::styled() } else { Renderer::plain() }.render(&groups)
    }
}

fn quote(location: &Location) -> Element<'_> {
    match location.excerpt.as_deref().filter(|text| !text.is_empty()) {
        Some(text) => Snippet::source(text)
            .path(&location.file)
            .line_start(location.line as usize)
            .annotation(AnnotationKind::Primary.span(location.range_in(text)))
            .into(),
        None => Origin::path(&location.file).line(location.line as usize).char_column(location.column as usize).into(),
    }
}
