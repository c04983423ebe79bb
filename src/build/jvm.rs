//! Finds what a Java file must be called, and which of its classes can be run.

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The top-level public type, after which the file must be named.
    pub public: Option<String>,
    /// The binary name of the class with `main`, or failing that of the likeliest class.
    pub runnable: Option<String>,
    pub has_main: bool,
}

pub fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let mut package = String::new();
    let (mut public, mut first) = (None, None);
    let mut mains = Vec::new();
    // One entry for each open brace: the type that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", ..] if scopes.is_empty() => {
                package = tokens[index + 1..]
                    .iter()
                    .take_while(|token| **token != ";")
                    .copied()
                    .collect::<String>()
                    + "."
            }
            ["public", ..] if scopes.is_empty() => is_public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                if name.starts_with(is_word) =>
            {
                declared = Some(name);
                if scopes.is_empty() {
                    first.get_or_insert(name);
                    public = public.or(std::mem::take(&mut is_public).then_some(name));
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => drop(scopes.pop()),
            ["void", "main", "(", ..] => mains.extend(
                scopes.iter().copied().collect::<Option<Vec<_>>>().filter(|path| !path.is_empty()),
            ),
            _ => {}
        }
    }
    let main = mains
        .iter()
        .min_by_key(|path| (Some(path[0]) != public, path[0] != "Main", path.len()))
        .map(|path| path.join("$"));
    let runnable = main.as_deref().or(public).or(first).map(|name| package + name);
    Outline { public: public.map(Into::into), runnable, has_main: main.is_some() }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Words and punctuation, without comments and literals.
pub fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let brackets = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = brackets.into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = &rest[open.len()..];
            while !rest.is_empty() && !rest.starts_with(close) {
                let mut characters = rest.chars();
                if characters.next() == Some('\\') && open == close {
                    characters.next();
                }
                rest = characters.as_str();
            }
            rest = rest.strip_prefix(close).unwrap_or(rest);
            continue;
        }
        let length = if is_word(first) {
            rest.find(|next| !is_word(next)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        if !first.is_whitespace() {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_through_comments_literals_and_nesting() {
        let source = r#"package a.b; // public class Wrong {
            class Helper { char c = '{'; String s = "\" public class No { void main("; Class<?> k = Helper.class; }
            /* void main( */ public final class Ação { static class Inner { public static void main(String... a) {} } }"#;
        let expected = Outline {
            public: Some("Ação".into()),
            runnable: Some("a.b.Ação$Inner".into()),
            has_main: true,
        };
        assert_eq!(outline(source), expected);
    }
}
