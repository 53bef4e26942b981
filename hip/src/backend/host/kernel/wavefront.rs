//! Decides which lanes take part in a shuffle, vote or ballot, and passes their words round.

use std::iter;

use super::abi::{Block, Scope, WAVEFRONT};

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
pub(super) fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Completes the operation of those `waiting` lanes that are furthest behind, and returns them.
/// The others are where these may yet arrive, as when they have skipped a branch or left a loop.
///
/// # Safety
/// Each of those lanes has offered a word and its position, and is suspended.
pub(super) unsafe fn exchange(block: *mut Block, waiting: u64) -> u64 {
    // A lane's position, from the innermost scope out.
    let steps = |lane: usize| {
        // SAFETY: its scopes are on its suspended stack, and the outermost points to null.
        let scope = |pointer: *const Scope| unsafe { pointer.as_ref() };
        // SAFETY: the caller's contract.
        let innermost = unsafe { (*block).positions[lane] };
        iter::successors(scope(innermost), move |inner| scope(inner.outer)).map(|scope| scope.step)
    };
    let level_with = |other| {
        lanes(waiting)
            .filter(|&lane| steps(lane).eq(steps(other)))
            .fold(0, |mask, lane| mask | 1 << lane)
    };

    let mut active = level_with(waiting.trailing_zeros() as usize);
    if active != waiting {
        let from_outside =
            |&lane: &usize| steps(lane).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>();
        active = lanes(waiting).min_by_key(from_outside).map_or(active, level_with);
    }

    let mut ballot = 0;
    for lane in 0..WAVEFRONT {
        // SAFETY: only the active lanes' words are read, and nothing else uses the block now.
        unsafe {
            let word = if active >> lane & 1 == 1 { (*block).offered[lane] } else { 0 };
            (*block).delivered[lane] = word;
            ballot |= u64::from(word != 0) << lane;
        }
    }
    // SAFETY: as above.
    unsafe { ((*block).active, (*block).ballot) = (active, ballot) };
    active
}
