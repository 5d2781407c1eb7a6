//! Evaluating a node: through the cache, and on to the code for its operator.

use super::value::Value;
use super::{Engine, Outcome, place_error, placed};
use crate::diagnostics::Fault;
use crate::grid::{Axes, Layer};
use crate::ir::{Node, NodeId, Operator, Type};
use crate::kernels::regions;
use crate::number::{Arithmetic, Comparison, INF};
use crate::plan::{is_fused, operator_name};
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn value(&mut self, id: NodeId) -> Outcome<Value> {
        self.value_in_line(id)
    }

    /// A caller that wants just a part of the value reads it where it was written. Copying all of it so soon after
    /// would stall the processor.
    #[inline(always)]
    fn value_in_line(&mut self, id: NodeId) -> Outcome<Value> {
        let plan = self.plan;
        let node = &plan.graph[id];
        if let Operator::Variable(variable) = node.operator {
            return self.variable(variable, node.span).cloned();
        }
        let usage = &plan.usage[id.index()];
        if usage.sees_slack {
            self.drop_slack()?;
        }
        if usage.kept
            && let Some(value) = self.cache.current(id, &usage.reads)
        {
            return Ok(value.clone());
        }
        let mut outcome = if self.is_watched() { self.watched_value(id, node) } else { self.compute(id, node) };
        match &mut outcome {
            Ok(value) if usage.kept => {
                // Keeping a layer that is really the grid's or a variable's would make each change to that one a copy.
                let is_alias = matches!(value, Value::Layer(layer) if layer.is_borrowed())
                    && !matches!(node.operator, Operator::Flood { .. });
                if !is_alias {
                    self.cache.keep(id, value);
                }
            }
            Ok(_) => {}
            Err(error) => place_error(error, node.span),
        }
        outcome
    }

    /// Whether a profile or an observer must be told of each operator.
    #[inline]
    pub(super) fn is_watched(&self) -> bool {
        self.profile.is_some() || self.observer.is_some()
    }

    #[inline(never)]
    fn watched_value(&mut self, id: NodeId, node: &Node) -> Outcome<Value> {
        let is_search = matches!(node.operator, Operator::Explore(_));
        let name = if is_search { Some("explore") } else { operator_name(self.plan, id) };
        let value = match name.filter(|_| self.profile.is_some()) {
            Some(name) => self.measured(name, node.span, |engine| engine.compute(id, node)),
            None => self.compute(id, node),
        }?;
        if self.observer.is_some() {
            self.observed_node(id)?;
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn number(&mut self, id: NodeId) -> Outcome<i64> {
        let operator = &self.plan.graph[id].operator;
        if let Operator::Number(number) = *operator {
            return Ok(number);
        }
        if let Operator::Variable(variable) = operator {
            return Ok(self.variables[variable.index()].number());
        }
        self.computed_number(id)
    }

    fn computed_number(&mut self, id: NodeId) -> Outcome<i64> {
        let (node, usage) = (&self.plan.graph[id], &self.plan.usage[id.index()]);
        // Bringing such a count up to date takes less time than the general way here and back.
        if let Operator::CountComponents { region, links } = node.operator
            && !usage.sees_slack
            && !self.is_watched()
            && let Some(count) = self.kept_up_count(id, region, links).map_err(|error| placed(error, node.span))?
        {
            return Ok(count);
        }
        match self.value_in_line(id) {
            Ok(Value::Number(number)) => Ok(number),
            Ok(_) => unreachable!("types are checked before the run"),
            Err(error) => Err(error),
        }
    }

    pub(super) fn truth(&mut self, id: NodeId) -> Outcome<bool> {
        Ok(self.number(id)? != 0)
    }

    #[inline]
    pub(super) fn layer(&mut self, id: NodeId) -> Outcome<Layer> {
        if let Operator::Kind(kind) = self.plan.graph[id].operator
            && let Some(plane) = self.stored_kind(kind)
        {
            return Ok(plane);
        }
        self.computed_layer(id)
    }

    fn computed_layer(&mut self, id: NodeId) -> Outcome<Layer> {
        let usage = &self.plan.usage[id.index()];
        // A loop that takes away one small part after another spends most of its time getting here and back.
        if usage.repeats && !usage.kept && !usage.sees_slack && !self.is_watched() {
            let operator = &self.plan.graph[id].operator;
            if let Operator::Flood { region, seeds, links } = *operator {
                return self.flood(id, region, seeds, links);
            }
            if let Operator::First(region) = *operator {
                return self.first(region);
            }
        }
        Ok(self.value(id)?.into_layer())
    }

    pub(super) fn numbers(&mut self, ids: &[NodeId]) -> Outcome<Axes<i64>> {
        let mut numbers = Axes::new();
        for &id in ids {
            numbers.push(self.number(id)?);
        }
        Ok(numbers)
    }

    /// A number that must be finite and, if `least` is given, no less than that. `what` names it in a fault.
    pub(super) fn amount(&mut self, id: NodeId, what: &'static str, least: Option<i64>, span: Span) -> Outcome<i64> {
        let value = self.number(id)?;
        if value == INF || least.is_some_and(|least| value < least) {
            return Err(Fault::BadAmount { what, value, least }.at(span));
        }
        Ok(value)
    }

    pub(super) fn axis(&mut self, id: NodeId, span: Span) -> Outcome<usize> {
        let axis = self.number(id)?;
        let dimensions = self.world.shape.dimensions();
        if self.world.is_sideways && (0..2).contains(&axis) {
            return Ok(1 - axis as usize);
        }
        usize::try_from(axis)
            .ok()
            .filter(|&axis| axis < dimensions)
            .ok_or_else(|| Fault::NoAxis { axis, dimensions }.at(span))
    }

    fn compute(&mut self, id: NodeId, node: &Node) -> Outcome<Value> {
        use Operator::*;
        // A number stays where it is, to be written over. It is out of date, so it will not be served.
        let stale = self.cache.entry(id).value.take_if(|value| !matches!(value, super::Value::Number(_)));
        if is_fused(self.plan, id) {
            return Ok(self.cellwise(id, stale.map(super::Value::into_layer))?.into());
        }
        drop(stale);
        if let Some(routine) = self.total_routine(id) {
            return Ok(self.run_routine(&routine, None)?.into());
        }
        let span = node.span;
        Ok(match node.operator {
            Number(number) => number.into(),
            Truth(truth) => truth.into(),
            Text(ref literal) => super::texts::literal(literal)?,
            Variable(variable) => self.variable(variable, span)?.clone(),
            Eof => self.source.at_end(span)?.into(),

            Negate(operand) => apply(crate::number::Arithmetic::Subtract, 0, self.number(operand)?, span)?.into(),
            Abs(operand) => self.number(operand)?.abs().into(),
            Arithmetic { operator, left, right } => {
                apply(operator, self.number(left)?, self.number(right)?, span)?.into()
            }
            Compare { comparison, left, right } => self.compare(comparison, left, right)?.into(),
            Not(operand) => (!self.truth(operand)?).into(),
            And { left, right } => (self.truth(left)? && self.truth(right)?).into(),
            Or { left, right } => (self.truth(left)? || self.truth(right)?).into(),
            If { condition, then, otherwise } => {
                let side = if self.truth(condition)? { then } else { otherwise };
                self.value(side)?
            }
            Otherwise { value, fallback } => match self.number(value)? {
                INF => self.value(fallback)?,
                finite => finite.into(),
            },

            Offsets(builtin) => self.offset_list(builtin, node.value_type)?,
            Links(_) => self.judged_links(id)?,
            Neighbors { operand, links } | NeighborsExtreme { operand, links, .. } => {
                self.along_rays(id, operand, links)?.into()
            }
            Components { region, links } => self.components(id, region, links)?,
            CountComponents { region, links } => self.count_components(id, region, links)?.into(),
            Flood { region, seeds, links } => self.flood(id, region, seeds, links)?.into(),
            Search(way) => self.way(id, way)?,
            RoutePart { part, route } => self.route_part(part, route)?,
            Perimeter { region, links } => {
                (regions::perimeter(&self.members(region)?, &*self.links(links)?)? as i64).into()
            }

            Border => regions::border(&self.world.shape)?.into(),
            Size { axis } => self.size(axis, span)?.into(),
            At(ref coordinates) => self.at(coordinates, span)?.into(),
            Box { .. } => {
                let extent = self.box_extent(id)?;
                regions::filled_box(&self.world.shape, &extent)?.into()
            }
            AtCell { layer, cell } => self.at_cell(layer, cell, span)?.into(),
            ReduceCells { reduction, operand, within } => self.reduce_cells(id, reduction, operand, within)?.into(),
            Values { field, within } => self.values_within(id, field, within)?,
            First(region) => self.first(region)?.into(),
            Bounds(region) => self.bounds(region)?.into(),
            Picture { around } => self.picture(around)?,
            Union(regions) => self.union(regions)?.into(),
            Label(regions) => self.label(regions)?.into(),
            Paint(strokes) => self.paint(strokes)?.into(),

            List(_) | Subsets { .. } | Range { .. } | CellList(_) | CodePoints(_) | Each { .. } | Stroke { .. } => {
                self.collect(id)?
            }
            Item { list, index } => self.item(list, index, span)?,
            Length(list) => (self.length(list)? as i64).into(),
            ReduceList { reduction, list } if node.value_type == Type::Field => {
                self.reduce_fields(id, reduction, list)?.into()
            }
            ReduceList { reduction, list } if let Type::Point(parts) = node.value_type => {
                self.reduce_points(reduction, list, parts.into(), span)?
            }
            ReduceList { reduction, list } => self.reduce(reduction, list, span)?.into(),
            Sort(list) => self.value(list)?.list().sorted()?.into(),
            Reverse(list) => self.value(list)?.reversed()?,
            Distinct(list) => self.value(list)?.list().distinct(&self.world.shape, node.value_type)?.into(),
            Take { list, count } => {
                let whole = self.value(list)?;
                whole.slice(0, self.count(count, span)?)?
            }
            Concatenate { left, right } if node.value_type == Type::Text => self.format(&[left, right])?,
            Concatenate { left, right } => self.value(left)?.list().followed_by(self.value(right)?.list())?.into(),
            Join { list, separator } => self.join(list, separator)?,
            Format(ref parts) => self.format(parts)?,
            Character(code) => super::texts::character(self.number(code)?, span)?,

            Parameter(index) => self.parameter(index).into(),
            Point(ref parts) => super::Value::from_parts(&self.numbers(parts)?),
            Part { point, index } => self.value(point)?.parts()[index].into(),
            Direction(letter) => super::cells::direction_of(&self.value(letter)?, span)?,
            PointOf(region) => self.point(region, span)?,
            Points(region) => self.points(region)?,
            AtPoints(points) => self.at_points(points, span)?.into(),
            Inside(ref coordinates) => self.inside(coordinates)?.into(),
            Around { ref coordinates, offsets } => self.around(coordinates, offsets, span)?,
            InCell { layer, ref coordinates } => self.in_cell(layer, coordinates, span)?.into(),

            Explore(ref exploration) => self.explore(id, exploration)?,
            Finding { finding, exploration } => self.value(exploration)?.finding(finding),

            EndItem { list, is_last } => self.end_item(list, is_last, span)?,
            Find { list, item } => self.find(list, item)?.into(),
            OfLength { list, length } => self.of_length(list, length, span)?,
            Zip(ref lists) => self.zip(lists, span)?,
            Drop { list, count } => {
                let whole = self.value(list)?;
                whole.slice(self.count(count, span)?, usize::MAX)?
            }
            NumbersIn(text) => super::texts::numbers_in(self.value(text)?.text(), span)?,
            Split { text, separator } => {
                super::texts::split(self.value(text)?.text(), self.value(separator)?.text(), span)?
            }

            Kind(_)
            | Value
            | Cells
            | Spread(_)
            | Coordinate { .. }
            | Next(_)
            | MoveOffset { .. }
            | MoveIndex
            | Peek { .. }
            | PeekBy { .. }
            | Gather { .. }
            | Lookup { .. }
            | FindEach { .. }
            | Writable(_) => unreachable!("it is always fused"),
            Append(_) => unreachable!("its assignment carries it out"),
        })
    }

    fn compare(&mut self, comparison: Comparison, left: NodeId, right: NodeId) -> Outcome<bool> {
        let left = self.value(left)?;
        let right = self.value(right)?;
        if let (&Value::Number(left), &Value::Number(right)) = (&left, &right) {
            return Ok(comparison.holds(left, right));
        }
        if let (Value::Point(left), Value::Point(right)) = (&left, &right) {
            return Ok(comparison.holds(left.cmp(right) as i64, 0));
        }
        crate::budget::spend(left.weight(&self.world.shape))?;
        Ok(left.same(&right, &self.world.shape, false) == (comparison == Comparison::Equal))
    }

    fn parameter(&self, index: usize) -> i64 {
        let parameter = &self.plan.parameters[index];
        let given = self.settings.parameters.iter().rfind(|(name, _)| *name == parameter.name);
        given.map_or(parameter.default, |&(_, value)| value)
    }

    /// How many items to take. `inf` is all of them.
    pub(super) fn count(&mut self, id: NodeId, span: Span) -> Outcome<usize> {
        let value = self.number(id)?;
        if value < 0 {
            return Err(Fault::BadAmount { what: "a count", value, least: Some(0) }.at(span));
        }
        Ok(usize::try_from(value).unwrap_or(usize::MAX))
    }
}

#[inline(always)]
pub fn apply(operator: Arithmetic, left: i64, right: i64, span: Span) -> Outcome<i64> {
    operator.apply(left, right).map_err(|why| Fault::Arithmetic { operator, left, right, why }.at(span))
}
