//! Letting machine code write a layer's cells directly, with nothing kept up as it does.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Body, Interval, Layer, Numbers};

/// It ends as soon as anything else looks at the layer.
pub enum Loan<'a> {
    Planes(SmallVec<[&'a mut [u64]; 3]>),
    /// With the bounds on what may be written.
    Numbers(&'a mut Numbers, Interval),
}

impl Layer {
    /// `None` if the cells are shared. A record of their changes, a count or a sum that is being kept up is given up
    /// only if `may_forget` allows.
    pub fn lend(&mut self, may_forget: bool) -> Option<Loan<'_>> {
        match &mut self.body {
            Body::Plane(plane) => Some(Loan::Planes([Rc::get_mut(plane)?.lend(may_forget)?].into_iter().collect())),
            Body::Coded(coded) => {
                let planes = Rc::get_mut(coded)?.planes.iter_mut();
                planes.map(|plane| Rc::get_mut(plane)?.lend(may_forget)).collect::<Option<_>>().map(Loan::Planes)
            }
            Body::Array(array) => {
                let (numbers, bounds) = Rc::get_mut(array)?.lend(may_forget)?;
                Some(Loan::Numbers(numbers, bounds))
            }
            Body::Words(_) | Body::Spots(_) => None,
        }
    }
}
