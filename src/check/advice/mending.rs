//! Looks for the few rewrites after which a wrong statement checks.

use super::own_names::OwnNames;
use super::{indentation, pattern, place};
use crate::check::check_once;
use crate::check::symbols::Symbol;
use crate::diagnostics::{Diagnostic, Edit, Severity};
use crate::intents::{INTENTS, Intent, Rewrite, Scope};
use crate::span::Span;
use crate::syntax::{self, Token, TokenKind, nesting};

/// What all the trials for one program may cost, in bytes read and parts checked. It keeps them within a keystroke.
const BUDGET: usize = 600_000;
const COST_OF_STARTING: usize = 500;
const MOST_REWRITES: usize = 7;
const MOST_TOKENS: usize = 300;

pub struct Mender<'m> {
    /// The messages about the program as it was written, and after each rewrite that has been offered.
    known: Vec<String>,
    /// The first rewrite that mended its own line, but brought out new errors further down.
    second_best: Option<Draft>,
    names: &'m OwnNames<'m>,
    budget: usize,
    /// What the last trial cost.
    cost: usize,
}

/// The program after some rewrites.
#[derive(Clone)]
pub struct Draft {
    pub text: String,
    /// The lines that were wrong or have been changed.
    pub focus: Span,
    pub steps: Vec<Step>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
pub enum Step {
    /// The edits that came with the diagnostic.
    OwnFix,
    Braces,
    Listed(&'static Intent, &'static Rewrite),
}

impl<'m> Mender<'m> {
    pub fn new(known: &[Diagnostic], names: &'m OwnNames<'m>, work: usize) -> Self {
        let known = known.iter().map(|known| known.message.clone()).collect();
        Self { known, second_best: None, names, budget: BUDGET, cost: work }
    }

    /// `wrong` is about the text, and `written` the same about the program as it was written.
    pub fn mend(&mut self, text: &str, wrong: &Diagnostic, written: &Diagnostic) -> Option<Draft> {
        // One hopeless line must leave some trials for those after it.
        let spared = self.budget / 2;
        self.budget -= spared;
        let best = self.search(&Draft::new(text, wrong), wrong, written);
        self.budget += spared;
        let second_best = self.second_best.take();
        best.or(second_best)
    }

    pub fn has_new_errors(&self, draft: &Draft) -> bool {
        draft.diagnostics.iter().any(|found| found.severity() == Severity::Error && !self.is_known(found))
    }

    pub fn accept(&mut self, draft: &Draft) {
        self.known.extend(draft.diagnostics.iter().map(|found| found.message.clone()));
    }

    /// For a value of the wrong type, a rewrite of the line that declares a name in it. Also gives that name's symbol.
    pub fn mend_declaration(&mut self, source: &str, wrong: &Diagnostic) -> Option<(Draft, &'m Symbol)> {
        let line = lines_around(source, place(wrong));
        let is_blamed = |word: &Token<'_>| wrong.labels.iter().any(|label| label.span == word.span);
        let tokens = statement_tokens(source, line);
        let symbol = tokens.iter().filter(|word| is_blamed(word)).find_map(|word| self.names.symbol_at(word))?;
        let declaration = lines_around(source, symbol.span);
        let start = Draft { focus: declaration, ..Draft::new(source, wrong) };
        let tokens = statement_tokens(source, declaration);
        let tokens: Vec<_> = tokens.into_iter().filter(|token| token.span.end <= declaration.end).collect();
        for intent in INTENTS.iter() {
            for rewrite in intent.rewrites.iter().filter(|rewrite| rewrite.scope == Scope::Declaration) {
                for found in pattern::matches(&rewrite.pattern, source, &tokens) {
                    if found.hole("$name") != Some(&symbol.name) {
                        continue;
                    }
                    let edit = Edit { span: found.span, replacement: found.filled(rewrite.replacement) };
                    let draft = self.rewritten(&start, &[edit], Step::Listed(intent, rewrite))?;
                    let mut errors = draft.diagnostics.iter().filter(|found| found.severity() == Severity::Error);
                    let is_old = |error: &Diagnostic| error.message != wrong.message && self.is_known(error);
                    // A method has no place on any type.
                    let is_apart =
                        |error: &Diagnostic| matches!(error.code, "E0201" | "E0306") && error.message != wrong.message;
                    if errors.all(|error| is_old(error) || is_apart(error)) {
                        return Some((draft, symbol));
                    }
                }
            }
        }
        None
    }

    /// The program with only the diagnostic's own edits.
    pub fn with_own_fix(&mut self, source: &str, wrong: &Diagnostic) -> Option<Draft> {
        self.rewritten(&Draft::new(source, wrong), &wrong.edits, Step::OwnFix)
    }

    /// One rewrite that mends it all wins over any longer way.
    fn search(&mut self, draft: &Draft, wrong: &Diagnostic, original: &Diagnostic) -> Option<Draft> {
        let mut promising = Vec::new();
        let mut respelt = None;
        let candidates = self.candidates(draft, wrong, place(original).start)?;
        for (edits, step) in candidates {
            let next = self.rewritten(draft, &edits, step)?;
            let Some(left) = next.first_wrong() else {
                let mut errors = next.diagnostics.iter().filter(|found| found.severity() == Severity::Error);
                let Some(first_new) = errors.find(|error| !self.is_known(error)) else { return Some(next) };
                // A wrong statement hides the errors in the uses of the names that it declares.
                let statement = next.text[next.focus.range()].trim_start();
                let declares = ["let ", "def ", "for "].iter().any(|word| statement.starts_with(word));
                let hid_errors = is_syntax(original) || original.code == "E0201" || declares;
                if hid_errors && place(first_new).start > next.focus.end {
                    // Another guess could get rid of those errors only by changing what the line means.
                    if is_syntax(original) || matches!(step, Step::OwnFix) && !is_guess(wrong) {
                        return Some(next);
                    }
                    self.second_best.get_or_insert(next);
                }
                continue;
            };
            // It checks now, so mending its warning comes before any other guess at what was meant.
            if left.severity() == Severity::Warning && wrong.severity() == Severity::Error {
                if let Some(mended) = self.search(&next, left, original) {
                    return Some(mended);
                }
                continue;
            }
            if matches!(step, Step::Listed(_, rewrite) if rewrite.scope == Scope::Alone) {
                continue;
            }
            let is_listed = matches!(step, Step::Listed(..));
            if next.steps.len() < MOST_REWRITES
                && (!is_listed
                    || !is_futile(draft, wrong, &next, left) && self.is_progress(wrong, &edits[0], &next, left))
            {
                // The table knows what `len(grid)` means better than the spelling of `len` does.
                if is_listed {
                    promising.push(next);
                } else if wrong.code == "E0201" {
                    respelt = Some(next);
                } else {
                    promising.insert(0, next);
                }
            }
        }
        if self.second_best.is_some() {
            return None;
        }
        promising.iter().chain(&respelt).find_map(|next| self.search(next, next.first_wrong()?, original))
    }

    /// Whether a rewrite was about the mistake, and what it leaves wrong is another one and not of its own making.
    fn is_progress(&self, wrong: &Diagnostic, edit: &Edit, next: &Draft, left: &Diagnostic) -> bool {
        if place(wrong).end < edit.span.start || edit.span.end < place(wrong).start {
            return false;
        }
        let is_elsewhere = !(edit.span.start..edit.span.start + edit.replacement.len()).contains(&place(left).start);
        if is_elsewhere || is_syntax(wrong) && !is_syntax(left) {
            return true;
        }
        let Some(Step::Listed(_, rewrite)) = next.steps.last() else { return true };
        let is_writers_own = !rewrite.replacement.contains(&next.text[place(left).range()]);
        let has_fix = !left.edits.is_empty() && !is_guess(left);
        let is_older =
            is_syntax(left) && is_syntax(wrong) || left.code == "E0201" && left.message.starts_with("unknown");
        left.message != wrong.message && (has_fix || is_older && is_writers_own)
    }

    /// `offset` is the place in the program as it was written.
    fn candidates(&self, draft: &Draft, wrong: &Diagnostic, offset: usize) -> Option<Vec<(Vec<Edit>, Step)>> {
        if !self.can_afford(&draft.text) {
            return None;
        }
        let line = lines_around(&draft.text, place(wrong));
        if let Some(edit) = indentation::braced(&draft.text, line.start).filter(|_| is_syntax(wrong)) {
            return Some(vec![(vec![edit], Step::Braces)]);
        }
        let tokens = statement_tokens(&draft.text, line);
        let in_text = tokens_in_text(&draft.text, &tokens, place(wrong));
        let mut candidates: Vec<(Vec<Edit>, Step)> = Vec::new();
        for intent in INTENTS.iter() {
            for rewrite in intent.rewrites.iter().filter(|rewrite| rewrite.scope != Scope::Declaration) {
                let matches = |tokens| pattern::matches(&rewrite.pattern, &draft.text, tokens);
                for found in matches(&in_text).into_iter().chain(matches(&tokens)) {
                    let Some(replacement) = self.names.in_replacement(rewrite, offset) else { break };
                    let is_no_kind = found.hole("$kind").is_some_and(|name| !self.names.is_kind(name));
                    if is_no_kind || found.hole("$cell").is_some_and(|name| self.names.cell_at(offset) != Some(name)) {
                        continue;
                    }
                    // A function of the program's own is no other language's.
                    if !rewrite.pattern[0].starts_with(['^', '$']) && self.names.is_function(found.first_item()) {
                        continue;
                    }
                    // After the first rewrite, only those at the next mistake are worth a trial.
                    let is_there = place(wrong).start <= found.span.end && found.span.start <= place(wrong).end;
                    if !is_there && !draft.steps.is_empty() {
                        continue;
                    }
                    let mut replacement = found.filled(&replacement);
                    let opens_block = rewrite.pattern.last() == Some(&"{") && !replacement.ends_with('{');
                    if opens_block
                        && draft.text.get(found.span.end..line.end).is_some_and(|rest| !rest.trim().is_empty())
                    {
                        replacement.push(';');
                    }
                    let written = &draft.text[found.span.range()];
                    // `sum(a) / b` is a call already, and no `sum` of all that follows.
                    let call = format!("{}(", found.first_item());
                    let widens_call = rewrite.pattern.get(1) != Some(&"(")
                        && written.starts_with(&call)
                        && replacement.starts_with(&format!("{call}("));
                    let is_change = replacement != written && !widens_call;
                    let edits = vec![Edit { span: found.span, replacement }];
                    if is_change && found.span.start < line.end && candidates.iter().all(|(known, _)| *known != edits) {
                        candidates.push((edits, Step::Listed(intent, rewrite)));
                    }
                }
            }
        }
        // A guess at a spelling yields to what the table knows, and is not made of what a rewrite has left.
        let is_wild = wrong.help.starts_with("did you mean") && !draft.steps.is_empty();
        if !wrong.edits.is_empty() && !is_wild {
            let position = if is_guess(wrong) { candidates.len() } else { 0 };
            candidates.insert(position, (wrong.edits.clone(), Step::OwnFix));
        }
        Some(candidates)
    }

    fn is_known(&self, diagnostic: &Diagnostic) -> bool {
        self.known.contains(&diagnostic.message)
    }

    fn can_afford(&self, text: &str) -> bool {
        COST_OF_STARTING + text.len() + self.cost <= self.budget
    }

    fn rewritten(&mut self, draft: &Draft, edits: &[Edit], step: Step) -> Option<Draft> {
        if !self.can_afford(&draft.text) {
            return None;
        }
        let mut edits: Vec<&Edit> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let mut text = draft.text.clone();
        for edit in edits.into_iter().rev() {
            text.replace_range(edit.span.range(), &edit.replacement);
        }
        let old = draft.focus.to(difference(&draft.text, &text).span);
        let end = (old.end + text.len()).saturating_sub(draft.text.len()).max(old.start);
        let focus = lines_around(&text, Span::new(old.start, end));
        let (checked, work) = check_once(&text);
        self.cost = work;
        self.budget = self.budget.saturating_sub(COST_OF_STARTING + text.len() + work);
        let steps = draft.steps.iter().copied().chain([step]).collect();
        Some(Draft { text, focus, steps, diagnostics: checked.diagnostics })
    }
}

impl Draft {
    fn new(source: &str, wrong: &Diagnostic) -> Self {
        let focus = lines_around(source, place(wrong));
        Self { text: source.to_owned(), focus, steps: Vec::new(), diagnostics: Vec::new() }
    }

    /// What is left to mend in the focus. A name that is not used yet is no fault of the rewrite.
    pub fn first_wrong(&self) -> Option<&Diagnostic> {
        let in_focus = |found: &&Diagnostic| (self.focus.start..=self.focus.end).contains(&place(found).start);
        let wrong = || self.diagnostics.iter().filter(in_focus).filter(|found| is_mendable(found));
        wrong().find(|found| is_syntax(found)).or_else(|| wrong().next())
    }
}

/// Whether a rewrite broke a line that parsed, or only moved an unknown word about.
fn is_futile(draft: &Draft, wrong: &Diagnostic, next: &Draft, left: &Diagnostic) -> bool {
    if is_syntax(left) && !is_syntax(wrong) {
        return true;
    }
    let word = &draft.text[place(wrong).range()];
    let uses = |draft: &Draft| draft.text[draft.focus.range()].matches(word).count();
    wrong.code == "E0201"
        && left.code == "E0201"
        && next.text[place(left).range()] == *word
        && uses(next) >= uses(draft)
}

/// If a place is within the braces of a text, the tokens of that text.
fn tokens_in_text<'t>(text: &'t str, statement: &[Token<'t>], place: Span) -> Vec<Token<'t>> {
    let holds = |token: &&Token<'_>| token.span.start < place.start && place.end < token.span.end;
    let Some(whole) = statement.iter().filter(|token| token.kind == TokenKind::Text).find(holds) else {
        return Vec::new();
    };
    let inner = syntax::tokens(text).into_iter();
    inner
        .filter(|token| whole.span.start < token.span.start && token.span.end < whole.span.end)
        .take(MOST_TOKENS)
        .collect()
}

pub fn is_syntax(diagnostic: &Diagnostic) -> bool {
    diagnostic.code.starts_with("E01")
}

/// The other warnings are about how statements or cells work together, which no rewrite mends.
pub fn is_mendable(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error || ("W0507"..="W0517").contains(&diagnostic.code)
}

pub fn is_guess(diagnostic: &Diagnostic) -> bool {
    diagnostic.help.starts_with("did you mean") || diagnostic.message.starts_with("a comma is missing")
}

/// The one edit that turns a text into another.
pub fn difference(old: &str, new: &str) -> Edit {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(left, right)| left == right).map(|(same, _)| same.len_utf8()).sum()
    };
    let start = common(&mut old.chars().zip(new.chars()));
    let after = common(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    Edit { span: Span::new(start, old.len() - after), replacement: new[start..new.len() - after].to_owned() }
}

pub fn lines_around(text: &str, span: Span) -> Span {
    let [start, end] = [span.start, span.end].map(|offset| text.floor_char_boundary(offset));
    Span::new(
        text[..start].rfind(['\n', '\r']).map_or(0, |line_end| line_end + 1),
        text[end..].find(['\n', '\r']).map_or(text.len(), |length| end + length),
    )
}

/// The tokens of some lines and of the blocks that they open; none if those are too many.
pub fn statement_tokens(text: &str, lines: Span) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let mut depth = 0;
    for token in syntax::tokens(text) {
        let is_in_text = tokens.last().is_some_and(|last| token.span.start < last.span.end);
        if token.span.start < lines.start || token.kind == TokenKind::Comment || is_in_text {
            continue;
        }
        if token.span.start >= lines.end && depth <= 0 {
            break;
        }
        if tokens.len() == MOST_TOKENS {
            return Vec::new();
        }
        depth += nesting(&token);
        tokens.push(token);
    }
    tokens
}
