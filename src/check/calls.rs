//! Calls: of a program's definitions, and of the built-ins as their table describes them.

use super::builtins::{self, Arguments, Arity, Builtin, Extra, Lowering};
use super::checker::{Checker, Value};
use super::names::Meaning;
use super::symbols::{Namespace, SymbolId};
use crate::diagnostics::{NameProblem, SyntaxProblem};
use crate::ir::{Operator, Type};
use crate::keywords::{self, ClauseWord};
use crate::span::Span;
use crate::syntax::tree::{Call, ExpressionKind};

impl<'a> Checker<'a> {
    pub fn builtin_value(&mut self, builtin: &Builtin, span: Span) -> Option<Value> {
        match &builtin.lowering {
            Lowering::Leaf(operator, result) => {
                if !matches!(operator, Operator::Number(_) | Operator::Eof) {
                    self.live(span)?;
                }
                Some(self.add(operator.clone(), *result, span))
            }
            &Lowering::Direction(down, right) => {
                let parts = [down, right].map(|part| self.number(part, span));
                self.point(&parts, span)
            }
            Lowering::Cost => self.state_cost(span),
            Lowering::Axis(operator, result) => {
                let axis = self.named_axis(builtin.name, span)?;
                Some(self.add(operator(axis.node), *result, span))
            }
            _ => None,
        }
    }

    pub fn call(&mut self, call: &'a Call<'a>, span: Span) -> Option<Value> {
        let symbol = self.look_up(Namespace::Function, call.name);
        let builtin = builtins::find(Namespace::Function, call.name.text).filter(|_| symbol.is_none());
        if let Some(Builtin { lowering: Lowering::Paint, signature, .. }) = builtin {
            self.refuse_extras(call, Extra::None, signature)?;
            return self.paint(&call.arguments, span);
        }
        // Only `subsets` takes a range.
        let takes_items = builtin.is_some_and(|builtin| builtin.name == "subsets");
        let values = self.each(&call.arguments, |checker, argument| match *argument.kind {
            ExpressionKind::Range { .. } if takes_items => checker.items(argument),
            _ => checker.expression(argument),
        });
        let within = call.within.as_ref().map(|within| self.lower_as(within, Type::Region, "in"));
        let clauses = self.clauses(&call.clauses);
        let builtin = match (symbol, builtin) {
            (Some(symbol), _) => return self.call_definition(symbol, call, values, span),
            (None, Some(builtin)) => builtin,
            (None, None) => return self.unknown(Namespace::Function, call.name),
        };
        let (arity, extra) = match builtin.lowering {
            Lowering::Fixed(..) => (Arity::Exactly(1), Extra::None),
            Lowering::Custom(arity, extra, _) => (arity, extra),
            _ => return None,
        };
        self.refuse_extras(call, extra, builtin.signature)?;
        let mut values = values;
        if let Arity::ByAxis { first, .. } = arity {
            // A point counts as its parts, so how many there are is known only once each has a type.
            let mut known = values?;
            let rest = known.split_off(first.min(known.len()));
            known.extend(self.spliced(&rest));
            values = Some(known);
        }
        let is_whole = |value: &Value| value.value_type.depth() > 0 || value.value_type == Type::Region;
        let has_own_message =
            matches!(arity, Arity::ByAxis { first, .. } if values.iter().flatten().skip(first).any(is_whole));
        if !has_own_message {
            let found = values.as_ref().map_or(call.arguments.len(), Vec::len);
            self.check_count(call, found, arity, builtin.signature, span)?;
        }
        let within = within.map_or(Some(None), |within| within.map(Some))?;
        let arguments = Arguments { name: builtin.name, values: values?, within, clauses: clauses?, span };
        match &builtin.lowering {
            Lowering::Fixed(parameter, operator, result) => {
                if result.is_cellwise() || *result == Type::Picture {
                    self.live(span)?;
                }
                let operand = self.fit(arguments.values[0], *parameter, builtin.name)?;
                Some(self.add(operator(operand.node), *result, span))
            }
            Lowering::Custom(_, _, lower) => lower(self, &arguments),
            _ => None,
        }
    }

    fn call_definition(
        &mut self,
        symbol: SymbolId,
        call: &Call<'a>,
        values: Option<Vec<Value>>,
        span: Span,
    ) -> Option<Value> {
        let Meaning::Definition(definition) = self.meanings[symbol] else { return None };
        let signature = definition.signature(self.source);
        self.refuse_extras(call, Extra::None, signature)?;
        self.check_count(call, call.arguments.len(), Arity::Exactly(definition.parameters.len()), signature, span)?;
        self.expand(symbol, definition, &values?, span)
    }

    fn refuse_extras(&mut self, call: &Call<'a>, extra: Extra, signature: &str) -> Option<()> {
        let function = call.name.text;
        let takes = |word: &str| match extra {
            Extra::Links => keywords::clause(word).is_some_and(ClauseWord::shapes_links),
            Extra::Via => keywords::clause(word) == Some(ClauseWord::Via),
            Extra::None | Extra::Within => false,
        };
        let within = call.within.as_ref().filter(|_| extra != Extra::Within).map(|within| within.span);
        if let Some(span) =
            within.or(call.clauses.iter().find(|clause| !takes(clause.word.text)).map(|clause| clause.span))
        {
            return self.fail(span, NameProblem::UnwantedClause { function, signature });
        }
        if let Some((search, span)) = call.arguments.first().and_then(|first| first.trailing_search())
            && let Some(shared) = search.clauses.iter().find(|clause| takes(clause.word.text))
        {
            return self.fail(shared.span, SyntaxProblem::SharedClause { function, search: span });
        }
        Some(())
    }

    fn check_count(&mut self, call: &Call<'a>, found: usize, arity: Arity, signature: &str, span: Span) -> Option<()> {
        let (wanted, dimensions) = match arity {
            Arity::Exactly(wanted) => (wanted, None),
            Arity::AtLeast(least) => (found.max(least), None),
            Arity::ByAxis { first, each } => self.dimensions(span).map(|axes| (first + each * axes, Some(axes)))?,
        };
        if found == wanted {
            return Some(());
        }
        self.fail(span, NameProblem::ArgumentCount { name: call.name.text, wanted, found, signature, dimensions })
    }
}
