//! The plan as `gridlang plan` prints it.

use super::Plan;

impl Plan {
    pub fn describe(&self, source: &str) -> String {
        let line = |statement: &crate::ir::Statement| format!("{}\n", statement.span.excerpt(source));
        self.body.iter().map(line).collect()
    }
}
