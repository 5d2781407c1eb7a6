//! Blocks that are written with `:` and indentation, in braces.

use crate::diagnostics::Edit;
use crate::span::Span;

/// Rewrites the statement that starts a line, if that line ends with `:`.
pub fn braced(source: &str, line_start: usize) -> Option<Edit> {
    let mut replacement = String::new();
    let mut open: Vec<&str> = Vec::new();
    let mut end = line_start;
    let mut next_line = line_start;
    let line_end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    for line in source[line_start..].split_inclusive('\n') {
        let start = next_line;
        next_line += line.len();
        let code = line.trim();
        if code.is_empty() {
            continue;
        }
        let indent = &line[..line.len() - line.trim_start().len()];
        while let Some(closed) = open.pop_if(|outer| outer.len() >= indent.len()) {
            replacement.extend([closed, "}", line_end]);
        }
        let goes_on = code.starts_with("else") || code.starts_with("elif ");
        if open.is_empty() && start > line_start && !goes_on {
            break;
        }
        let code = code.strip_prefix("elif ").map_or(code.to_owned(), |condition| format!("else if {condition}"));
        if goes_on && replacement.trim_end().ends_with('}') {
            replacement.truncate(replacement.trim_end().len());
            replacement += " ";
        } else {
            replacement += indent;
        }
        match code.strip_suffix(':') {
            Some(head) => {
                replacement.extend([head.trim_end(), " {", line_end]);
                open.push(indent);
            }
            None if start == line_start => return None,
            None => replacement.extend([&code, line_end]),
        }
        end = start + line.trim_end().len();
    }
    replacement.extend(open.into_iter().rev().flat_map(|closed| [closed, "}", line_end]));
    // A function that only returns is one expression.
    if let [head, body, _] = replacement.lines().collect::<Vec<_>>()[..]
        && head.trim_start().starts_with("def ")
        && let Some(result) = body.trim_start().strip_prefix("return ")
    {
        replacement = format!("{}= {result}", head.trim_end_matches('{'));
    }
    Some(Edit { span: Span::new(line_start, end), replacement: replacement.trim_end().to_owned() })
}
