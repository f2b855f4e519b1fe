//! Recognises a model's source code, pasted where its JSON Schema should be.

#[derive(Clone, Copy, PartialEq)]
pub enum SourceCode {
    Pydantic,
    Zod,
    /// Zod's own object, printed or stringified.
    ZodInternals,
    TypeScript,
}

impl SourceCode {
    /// Only for a text in which no schema was found, since a description can quote anything.
    pub fn in_text(text: &str) -> Option<SourceCode> {
        let starts_line = |words: &[&str]| {
            text.lines().any(|line| {
                words.iter().any(|word| line.trim_start().trim_start_matches("export ").starts_with(word))
            })
        };
        let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
        if starts_line(&["class "]) && has_any(&["BaseModel", "TypedDict", "@dataclass", "RootModel"]) {
            Some(SourceCode::Pydantic)
        } else if has_any(&["z.object(", "z.strictObject(", "z.array(", "z.string(", "z.number(", "z.enum("])
        {
            Some(SourceCode::Zod)
        } else if has_any(&["\"_def\"", "_def:", "ZodObject"])
            || has_any(&["\"def\"", "def:"]) && text.contains("shape")
        {
            Some(SourceCode::ZodInternals)
        } else if starts_line(&["interface ", "type "]) && text.contains('{') {
            Some(SourceCode::TypeScript)
        } else {
            None
        }
    }
}
