//! Reads the top-level declarations of a source with C's kind of syntax.

use crate::language::{Lexicon, TokenKind, is_word};

/// Words and single marks of punctuation, without comments and literals.
pub fn tokens<'a>(source: &'a str, lexicon: &Lexicon) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    for token in lexicon.split(source).without_directives() {
        let mut rest = &source[token.span];
        let is_lifetime = rest.starts_with('\'') && rest[1..].chars().all(is_word);
        if token.kind == TokenKind::Literal && !is_lifetime {
            continue;
        }
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
            let (part, after) = rest.split_at(word.max(first.len_utf8()));
            tokens.push(part);
            rest = after;
        }
    }
    tokens
}

/// True if a C or C++ source has a function called `main`.
pub fn has_main(source: &str, lexicon: &Lexicon) -> bool {
    let tokens = tokens(source, lexicon);
    let is_member = |index: usize| index > 0 && [".", ">", ":"].contains(&tokens[index - 1]);
    (0..tokens.len()).any(|index| tokens[index..].starts_with(&["main", "("]) && !is_member(index))
}

/// Each top-level declaration or `#define`: its tokens without its body, and the token after those.
pub fn declarations<'a>(source: &'a str, lexicon: &Lexicon) -> Vec<(Vec<&'a str>, &'a str)> {
    let (all, mut found) = (tokens(source, lexicon), Vec::new());
    let offset = |token: &str| token.as_ptr() as usize - source.as_ptr() as usize;
    let mut rest = &all[..];
    while let Some(first) = rest.first() {
        let (kept, length) = match rest {
            ["#", ..] => {
                let lines = source[offset(first)..].split_inclusive('\n');
                let continued: usize =
                    lines.take_while(|line| line.trim_end().ends_with('\\')).map(str::len).sum();
                let start = offset(first) + continued;
                let end = source[start..].find('\n').map_or(source.len(), |length| start + length);
                let length = rest.iter().take_while(|token| offset(token) < end).count();
                (if rest.get(1) == Some(&"define") { length } else { 0 }, length)
            }
            // What these hold is at the top level as far as a linker goes.
            ["namespace", _, "{", ..] => (0, 3),
            ["extern", "{", ..] => (0, 2),
            ["}", ..] => (0, 1),
            _ => extent(rest),
        };
        if kept > 0 {
            found.push((rest[..kept].to_vec(), rest.get(kept).copied().unwrap_or_default()));
        }
        rest = &rest[length.max(1)..];
    }
    found
}

/// How many tokens the next item's declaration has, and how many the whole item.
fn extent(tokens: &[&str]) -> (usize, usize) {
    let (mut depth, mut body) = (0usize, None);
    for (index, token) in tokens.iter().enumerate() {
        match *token {
            "{" | "=" if depth == 0 && body.is_none() => {
                let is_type = *token == "{"
                    && tokens[..index]
                        .iter()
                        .any(|word| ["struct", "enum", "union"].contains(word))
                    && !tokens[..index].contains(&"(");
                body = (!is_type).then_some(index);
                depth += usize::from(*token == "{");
            }
            "{" | "[" | "(" => depth += 1,
            "}" | "]" | ")" => depth = depth.saturating_sub(1),
            ";" if depth == 0 => return (body.unwrap_or(index), index + 1),
            _ => {}
        }
        // In C a type's name may follow its closing brace.
        if *token == "}" && depth == 0 && tokens[0] != "typedef" {
            return (body.unwrap_or(index + 1), index + 1);
        }
    }
    (0, tokens.len())
}

/// A declaration without the names of its parameters, and without what only limits its scope.
pub fn shape<'a>(item: &[&'a str]) -> Vec<&'a str> {
    let is_identifier =
        |token: &str| token.starts_with(|letter: char| letter.is_alphabetic() || letter == '_');
    let parameters = item.iter().position(|token| *token == "(").unwrap_or(item.len());
    let is_rust = item.contains(&"fn");
    let is_dropped = |index: usize| {
        let next = item.get(index + 1).copied().unwrap_or_default();
        let is_name = if is_rust {
            next == ":" && !item[..index].ends_with(&[":"]) && item.get(index + 2) != Some(&":")
        } else {
            [",", ")", "["].contains(&next)
                && (item[index] == "void" || !["(", ","].contains(&item[index - 1]))
        };
        is_identifier(item[index]) && is_name
    };
    let kept = (0..item.len()).filter(|index| *index <= parameters || !is_dropped(*index));
    // A parameter `int a[]` is the same as `int *a`.
    let is_array = |index: usize| index > parameters && item[index..].starts_with(&["[", "]"]);
    kept.filter(|index| *index == 0 || !is_array(index - 1))
        .map(|index| if is_array(index) { "*" } else { item[index] })
        .filter(|token| !["static", "inline", "pub"].contains(token))
        .collect()
}
