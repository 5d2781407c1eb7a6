//! What each operator means for the types of its operands.

use super::arithmetic::Binary;
use super::tree::{Expression, Lookup, Operator, builtin, node, number};
use super::types::Type;

/// An operator whose result is `plain`, or the field or region of that if any operand is one.
pub fn cellwise(operator: Operator, operands: Vec<Expression>, plain: Type) -> Expression {
    let result = match plain {
        Type::Number if operands.iter().any(|operand| operand.result.is_cellwise()) => Type::Field,
        Type::Truth if operands.iter().any(|operand| operand.result.is_cellwise()) => Type::Region,
        other => other,
    };
    node(operator, operands, result)
}

pub fn arithmetic(operator: Binary, left: Expression, right: Expression) -> Expression {
    let result = left.result.join(&right.result);
    match result {
        Type::List(_) | Type::Text => builtin("+", vec![left, right], result),
        Type::Point(_) => node(Operator::Partwise(operator), vec![left, right], result),
        _ => cellwise(Operator::Binary(operator), vec![left, right], Type::Number),
    }
}

pub fn compared(operator: Binary, left: Expression, right: Expression) -> Expression {
    if left.result.has_items() {
        let order = builtin("order", vec![left, right], Type::Number);
        return node(Operator::Binary(operator), vec![order, number(0)], Type::Truth);
    }
    cellwise(Operator::Binary(operator), vec![left, right], Type::Truth)
}

pub fn choice(condition: Expression, yes: Expression, no: Expression) -> Expression {
    let result = yes.result.join(&no.result);
    let side = |side: Expression| if result == Type::Text { builtin("text", vec![side], Type::Text) } else { side };
    cellwise(Operator::If, vec![condition, side(yes), side(no)], result.clone())
}

/// `subject[indices]`.
pub fn indexed(subject: Expression, indices: Vec<Expression>) -> Expression {
    let looks_up = indices.iter().any(|index| index.result == Type::Field);
    let whole = subject.result.clone();
    let operands = [vec![subject], indices].concat();
    match (whole.is_cellwise(), looks_up) {
        (true, true) => node(Operator::Lookup(Lookup::Cell), operands, whole),
        (true, false) => builtin("cell", operands, whole.in_one_cell()),
        (false, true) => node(Operator::Lookup(Lookup::Item), operands, whole.item().spread()),
        (false, false) => builtin("index", operands, whole.item()),
    }
}

/// The position in a point of its `row`, `col` or `layer`.
pub fn part_from_last(point: &Type, name: &str) -> Expression {
    let from_last = ["col", "row", "layer"].iter().position(|known| *known == name).expect("the name of a part");
    number(point.parts() as i64 - 1 - from_last as i64)
}

/// Where a region is wanted, a point stands for its cell.
pub fn as_region(expression: Expression) -> Expression {
    if expression.result.is_point() { builtin("at", vec![expression], Type::Region) } else { expression }
}
