//! `import`, and the modules that are compiled along with the program.

use super::{Compiled, Compiler};
use crate::code::{Library, LibraryGlobal, Name, Op, Operand, Register, SlowOp};
use crate::library::{NATIVE_MODULES, PYTHON_MODULES};
use ruff_python_ast::{self as ast, Expr, Stmt};

/// What to use in place of the modules that people often reach for.
const SUBSTITUTES: [(&[&str], &str); 3] = [
    (&["logging"], "Use `print(...)`: its lines appear in the story."),
    (
        &["time", "datetime", "sched"],
        "A node has no clock and cannot sleep. Use `self.set_timer(ticks)` and `on_timer`.",
    ),
    (
        &["threading", "asyncio", "multiprocessing", "queue", "socket"],
        "The nodes already run side by side. Use `self.send(port, message)` and `on_message`.",
    ),
];

/// Whether the clause names `ImportError` or `ModuleNotFoundError`.
pub(super) fn catches_import_errors(handler: &ast::ExceptHandler) -> bool {
    let ast::ExceptHandler::ExceptHandler(handler) = handler;
    let classes = match handler.type_.as_deref() {
        Some(Expr::Tuple(tuple)) => &tuple.elts[..],
        Some(class) => std::slice::from_ref(class),
        None => &[],
    };
    let mut names = classes.iter().filter_map(Expr::as_name_expr);
    names.any(|name| name.id == "ImportError" || name.id == "ModuleNotFoundError")
}

impl<'a> Compiler<'a> {
    /// Compiles a module's top level into the program's. Its code has no lines, so it stays out of
    /// traces, and an exception in it belongs to the line that called it.
    pub(super) fn library(&mut self, name: &str, body: &'a [Stmt]) -> Compiled {
        self.library = Some(Library { name: name.into(), globals: Vec::new() });
        self.body(body)?;
        self.emit_slow(SlowOp::Module(self.code.libraries.len() as u8));
        self.code.libraries.extend(self.library.take());
        Ok(())
    }

    /// Where a global is kept. A module's globals, and the built-ins that it uses, are apart from
    /// the program's.
    pub(super) fn global(&mut self, text: &str) -> Name {
        let name = self.name(text);
        let Some(library) = &self.library else { return name };
        let slot = self.name(&format!("{}.{text}", library.name));
        if let Some(library) = &mut self.library
            && library.globals.iter().all(|global| global.slot != slot)
        {
            library.globals.push(LibraryGlobal { name, slot });
        }
        slot
    }

    fn modules(&self) -> impl Iterator<Item = &'static str> {
        let in_python = PYTHON_MODULES.iter().map(|module| module.name);
        NATIVE_MODULES.into_iter().chain(in_python).chain([self.extension.module])
    }

    fn has_module(&self, name: &str) -> bool {
        self.modules().any(|module| module == name || package_of(module) == name)
    }

    /// Whether the block does nothing but import modules that are there.
    pub(super) fn imports_safely(&self, block: &[Stmt]) -> bool {
        block.iter().all(|statement| match statement {
            Stmt::Import(import) => import.names.iter().all(|alias| self.has_module(&alias.name)),
            Stmt::ImportFrom(import) => self.has_module(&module_of(import)),
            _ => false,
        })
    }

    /// Whether this imports from a module that is lacking, for the file's own test code alone.
    fn is_for_tests(&self, module: &str, alias: &ast::Alias) -> bool {
        let variable = package_of(alias.asname.as_ref().unwrap_or(&alias.name));
        !self.has_module(module) && self.source.test_code.is_only_user_of(variable)
    }

    fn module(&mut self, module: &str) -> Compiled<Register> {
        if !self.has_module(module) && !self.unit.catches_import_errors {
            let substitute = SUBSTITUTES.iter().find(|(names, _)| names.contains(&module));
            let cure = match substitute {
                Some((_, cure)) => cure.to_string(),
                None => format!("The modules are: {}.", Vec::from_iter(self.modules()).join(", ")),
            };
            return self.refuse(&format!("The module `{module}`"), &cure);
        }
        let register = self.temporary()?;
        let name = self.name(module);
        self.emit_slow(SlowOp::Import { to: register, name });
        Ok(register)
    }

    pub(super) fn import(&mut self, import: &'a ast::StmtImport) -> Compiled {
        for alias in &import.names {
            if !self.is_for_tests(&alias.name, alias) {
                let module = self.module(&alias.name)?;
                match &alias.asname {
                    Some(variable) => self.write(variable, module)?,
                    None if alias.name.contains('.') => {
                        let package = self.module(package_of(&alias.name))?;
                        self.write(package_of(&alias.name), package)?;
                    }
                    None => self.write(&alias.name, module)?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn import_from(&mut self, import: &'a ast::StmtImportFrom) -> Compiled {
        let name = module_of(import);
        let is_needless = |alias: &ast::Alias| {
            name == "__future__" && &alias.name == "annotations" || self.is_for_tests(&name, alias)
        };
        if import.names.iter().all(is_needless) {
            return Ok(());
        }
        let module = self.module(&name)?;
        let value = self.temporary()?;
        for alias in &import.names {
            if &alias.name != "*" {
                let name = self.name(&alias.name);
                self.emit(Op::Attribute { to: value, object: Operand::Register(module), name });
                self.write(alias.asname.as_ref().unwrap_or(&alias.name), value)?;
            } else if self.outer.is_empty() && self.classes.is_empty() {
                self.emit_slow(SlowOp::ImportAll(module));
            } else {
                return self.fail("SyntaxError: import * only allowed at module level");
            }
        }
        Ok(())
    }
}

fn module_of(import: &ast::StmtImportFrom) -> String {
    ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or("")
}

/// The `a` of `a.b.c`.
fn package_of(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}
