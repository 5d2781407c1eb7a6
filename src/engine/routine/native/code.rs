//! Executable memory with one routine in it.

use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::emitter::{Emitter, Subject, signature};
use super::runtime::Runtime;
use super::views::{Form, Layout, View};
use crate::budget::{self, Budget};
use crate::grid::Shape;
use crate::kernels::states::Lane;

/// About what the compiler allocates for an instruction, and the pages of its own code that it brings in.
const BYTES_PER_INSTRUCTION: usize = 24 << 10;
const BYTES_OF_COMPILER: usize = 4 << 20;

/// It gives the position to resume at, or [`FAILED`](super::runtime::FAILED).
pub type Function = unsafe extern "C" fn(*mut Runtime<'_, '_, '_>, *mut i64, *const View, *const Layout) -> usize;

/// What the code takes to be fixed. It reads from memory whatever is left out.
#[derive(Clone, Default)]
pub struct Constants {
    /// The code must not run on a grid of any other shape.
    pub shape: Option<Shape>,
    /// With any others, it leaves the search's tray to the interpreter.
    pub lanes: Option<Vec<Lane>>,
}

pub struct Code {
    pub constants: Constants,
    /// The position that it starts at.
    pub entry: usize,
    /// For each source, how it must be stored for the code to reach it by itself.
    pub forms: Vec<Form>,
    pub function: Function,
    module: Option<JITModule>,
}

impl Code {
    /// `None` if there is no memory for it, or the system or the processor will not have it.
    pub fn new(subject: Subject<'_>) -> Option<Self> {
        let bytes = BYTES_PER_INSTRUCTION * subject.routine.code.len();
        if !Budget::current().can_spare(bytes) || budget::ask_process(bytes + BYTES_OF_COMPILER).is_err() {
            return None;
        }
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        let machine = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        if machine.pointer_bits() != 64 {
            return None;
        }
        let mut module = JITModule::new(JITBuilder::with_isa(machine, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature = signature(module.isa().default_call_conv(), 4);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;

        let mut builder_context = FunctionBuilderContext::new();
        let builder = FunctionBuilder::new(&mut context.func, &mut builder_context);
        Emitter::emit(builder, subject).finalize(module.target_config());
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        if defined.is_err() || module.finalize_definitions().is_err() {
            // SAFETY: nothing in it has been called.
            unsafe { module.free_memory() };
            return None;
        }
        // SAFETY: the function was given four words as parameters and one as its result, in the system's convention.
        let function = unsafe { std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id)) };
        let constants = subject.constants.clone();
        Some(Self { constants, entry: subject.entry, forms: subject.forms.to_vec(), function, module: Some(module) })
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: whoever runs the function holds the code meanwhile.
            unsafe { module.free_memory() };
        }
    }
}
