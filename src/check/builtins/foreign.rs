//! Names that other languages have, and what gridlang has instead.

use crate::check::symbols::Namespace;
use crate::diagnostics::Clue::{self, Advice, Spelling};

pub fn foreign_name(namespace: Namespace, name: &str) -> Option<Clue<'static>> {
    use Namespace::{Function, Neighborhood, Value};
    Some(match (namespace, name.to_lowercase().as_str()) {
        (Function, "len" | "length" | "area" | "count_nonzero" | "strlen") => Spelling("count"),
        (Function, "sorted") => Spelling("sort"),
        (Function, "reversed") => Spelling("reverse"),
        (Function, "set" | "unique") => Spelling("distinct"),
        (Function, "neighbors8" | "neighbours8" | "neighbors_8") => Advice(
            "every cell's count is `neighbors(wall via surrounding)`, and one cell's `neighbors(wall via surrounding)[r, c]`",
        ),
        (Function, "combinations" | "permutations") => Advice(
            "go through the pairs with `for a in items { for b in items { if a != b { ... } } }`; `subsets(items, 3)` gives each choice as a list",
        ),
        (Function, "counter" | "dict" | "defaultdict") => Advice(
            "there are no dictionaries: keep a list by position, `[0 for _ in 0 to 99]` or `[[] for _ in 0 to 99]`, or go through the keys afterwards: `for x in sort(distinct(items)) { print x, count(y == x for y in items) }`",
        ),
        (Function, "deque" | "heappush" | "heappop") => Advice(
            "a search needs no queue: write `distance from start to goal through not wall cost 1`, or `explore` for more than a cell",
        ),
        (Function, "fliplr" | "flipud") => Advice(
            "the mirror image of the cells is `value[row, width - 1 - col]`, or upside down `value[height - 1 - row, col]`\nthe statements `flip col` and `flip row` mirror the grid, and with it every field that is kept",
        ),
        (Function, "chr") => Spelling("char"),
        (Function, "prod") => Spelling("product"),
        (Function, "range") => Advice("a range is written `for i in 0 to n - 1`, with both ends included"),
        (Function, "input" | "scanf" | "readline" | "open") => Advice(
            "input is read by statements: `read n, m`, `read word w`, `read line s` and `grid n by m`\n`read line lines[?]` takes the lines up to a blank one, so blocks are read by `repeat until eof { read line block[?] }`",
        ),
        (Function, "int") => Advice(
            "the number in a text is `numbers(text)[0]`, a digit's is `c - '0'`, and a truth's `if t then 1 else 0`; `read` gives numbers already",
        ),
        (Function, "pop" | "popleft") => Advice(
            "read the item with `last(items)` or `first(items)`, and then remove it: `items = take(items, count(items) - 1)` or `items = drop(items, 1)`",
        ),
        (Function, "divmod") => Advice("write `(a / b, a % b)`; `/` rounds down"),
        (Function, "str" | "to_string" | "format") => {
            Advice("put a value in a text with braces: `\"{x}\"`; a digit in a grid `of chars` is `'0' + n`")
        }
        (Function, "ord") => Advice("`'a'` is already its code point, and so is an item of a text: `w[0]`"),
        (Function, "pow") => Advice("a power is written `a ** b`"),
        (Function, "sqrt" | "isqrt") => {
            Advice("compare squares instead, or write the whole root as `max(i for i in 0 to n if i * i <= n)`")
        }
        (Function, "floor" | "ceil" | "round" | "float") => Advice(
            "numbers are whole: `a / b` rounds down, `(a + b - 1) / b` up, and `(2 * a + b) / (2 * b)` to the nearest\nfor two decimals, take `let n = 100 * a / b`, and print `\"{n / 100}.{n / 10 % 10}{n % 10}\"`",
        ),
        (Function, "map" | "filter" | "list") => Advice("build the list: `[2 * n for n in items if n > 0]`"),
        (Function, "argmax" | "argmin" | "index") => {
            Advice("a cell is found by a test, as in `first(value == max(value))`; its row is `row[cell]`")
        }
        (Function, "enumerate") => Advice("go through the positions: `for i in indices(items)`"),
        (Function, "components" | "connected_components") => {
            Advice("a search is not a call: write `components of wall`")
        }
        (Function, "distance" | "bfs" | "dijkstra" | "shortest_path" | "dist") => {
            Advice("a search is not a call: write `distance from start to goal through not wall`")
        }
        (Function, "route" | "path") => {
            Advice("a search is not a call: write `route from start to goal through not wall`")
        }
        (Function, "bottleneck") => Advice("a search is not a call: write `bottleneck from start to goal cost value`"),
        (Function, "dfs" | "fill" | "floodfill" | "flood_fill") => {
            Advice("the cells that can be reached are `flood not wall from start`")
        }
        (Function, "roll" | "shift") => Advice("a region or field moved by an offset is `peek(value, 0, 1)`"),
        (Value, "infinity" | "int_max" | "llong_max" | "maxsize") => Spelling("inf"),
        (Value, "edge" | "edges" | "boundary") => Spelling("border"),
        (Value, "true") => Spelling("true"),
        (Value, "false") => Spelling("false"),
        (Value, "column") => Spelling("col"),
        (Value, "none" | "null" | "nil" | "nullptr") => Advice("`inf` stands for no way, and `[]` for no items"),
        (Value, "re") => Advice(
            "there are no regular expressions: `numbers(text)` lists the whole numbers in a text, and `read \"{x},{y}\"` matches a line",
        ),
        (Value, "np" | "numpy" | "math" | "std") => {
            Advice("there are no modules; call the built-in itself, as in `sum(value)`")
        }
        (Value, "move") => {
            Advice("`move` is a link's offset; read a part of it: `move.row`, `move.col` or `move.index`")
        }
        (Value, "outside") => Advice(
            "`outside open` declares what lies beyond the edge; the cells open to it are `flood open from border`",
        ),
        (Value, "distance" | "components" | "route") => {
            Advice("a search goes on: `distance from start`, `route from start to goal`, `components of wall`")
        }
        (Value, "stable") => Advice(
            "`until stable` stands alone; to end on a condition too, write just the condition, as in `until n == 0`, which also ends when nothing changes",
        ),
        (Neighborhood, "moore" | "all" | "king" | "eight") => Spelling("surrounding"),
        (Neighborhood, "von_neumann" | "cardinal" | "adjacent" | "four" | "cross") => Spelling("orthogonal"),
        (Neighborhood, "hex" | "hexagonal" | "hexagon") => Spelling("axial"),
        _ => return None,
    })
}
