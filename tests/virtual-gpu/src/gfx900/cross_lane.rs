//! Instructions and modifiers that move values between lanes.

use std::array::from_fn;

use super::scalar::Source;
use super::syntax::Instruction;
use super::wave::{LANES, Lanes, State, lanes_of};
use super::{Step, on_registers};

pub fn translate(i: &mut Instruction) -> Option<Step> {
    let vector = |index| Some(i.vector(index)?.first);
    match i.name {
        "v_readfirstlane_b32" => {
            let (to, from) = (i.scalar(0)?.first, vector(1)?);
            on_registers(move |wave| {
                wave.sgprs[to] = wave.vgprs[from][lanes_of(wave.exec()).next().unwrap_or(0)];
            })
        }
        "v_readlane_b32" => {
            let (to, from, lane) = (i.scalar(0)?.first, vector(1)?, Source::new(i, 2)?);
            on_registers(move |wave| {
                wave.sgprs[to] = wave.vgprs[from][lane.read(wave) as usize % LANES];
            })
        }
        "v_writelane_b32" => {
            let (to, value, lane) = (vector(0)?, Source::new(i, 1)?, Source::new(i, 2)?);
            on_registers(move |wave| {
                let lane = lane.read(wave) as usize % LANES;
                wave.vgprs[to][lane] = value.read(wave) as u32;
            })
        }
        "v_swap_b32" => {
            let (a, b) = (vector(0)?, vector(1)?);
            on_registers(move |wave| {
                let (from_a, from_b) = (wave.vgprs[a], wave.vgprs[b]);
                wave.set_lanes(a, &from_b, wave.exec());
                wave.set_lanes(b, &from_a, wave.exec());
            })
        }
        "ds_bpermute_b32" | "ds_permute_b32" => {
            let (to, address, from) = (vector(0)?, vector(1)?, vector(2)?);
            let (pulls, offset) = (i.name == "ds_bpermute_b32", i.number("offset").unwrap_or(0));
            on_registers(move |wave| {
                let (exec, mut values) = (wave.exec(), [0; LANES]);
                let other =
                    |lane| (wave.vgprs[address][lane] as usize + offset as usize) / 4 % LANES;
                if pulls {
                    values = gather(&wave.vgprs[from], exec, |lane| Some(other(lane)));
                } else {
                    lanes_of(exec).for_each(|lane| values[other(lane)] = wave.vgprs[from][lane]);
                }
                wave.set_lanes(to, &values, exec);
            })
        }
        "ds_swizzle_b32" => {
            let (to, from, pattern) = (vector(0)?, vector(1)?, i.first_word as usize & 0xffff);
            i.take("offset");
            on_registers(move |wave| {
                let values = gather(&wave.vgprs[from], wave.exec(), |lane| swizzle(pattern, lane));
                wave.set_lanes(to, &values, wave.exec());
            })
        }
        // Each arrival at the grid's barrier repeats the count that it was set up with.
        "ds_gws_init" => i.take("gds").and(on_registers(|_| ())),
        "ds_gws_barrier" => {
            let others = vector(0)?;
            i.take("gds");
            on_registers(move |wave| {
                let lane = lanes_of(wave.exec()).next().unwrap_or(0);
                wave.state = State::AtGridBarrier(wave.vgprs[others][lane] as usize + 1);
            })
        }
        _ => None,
    }
}

/// Each lane's value from the lane that `source` names, or zero if that one is missing or idle.
fn gather(values: &Lanes<u32>, exec: u64, source: impl Fn(usize) -> Option<usize>) -> Lanes<u32> {
    from_fn(|lane| source(lane).filter(|from| exec >> from & 1 == 1).map_or(0, |from| values[from]))
}

fn swizzle(pattern: usize, lane: usize) -> Option<usize> {
    let [and, or, xor] = [0, 5, 10].map(|shift| pattern >> shift & 31);
    Some(match pattern >> 14 {
        0 | 1 => lane & 32 | (lane & and | or) ^ xor,
        2 => lane & !3 | pattern >> (lane % 4 * 2) & 3,
        _ => panic!("virtual GPU: unknown swizzle {pattern:#x}"),
    })
}

/// A data-parallel primitive: an instruction's first source comes from another lane.
pub struct Dpp {
    sources: Box<Lanes<Option<usize>>>,
    /// The lanes that the row and bank masks let write.
    enabled: u64,
    /// Whether a lane with no source reads zero, rather than keeping its old value.
    reads_zero: bool,
}

impl Dpp {
    pub fn new(i: &mut Instruction) -> Option<Dpp> {
        let (rows, banks) = (i.number("row_mask")?, i.number("bank_mask")?);
        let reads_zero = i.flag("bound_ctrl");
        let quad = i.list("quad_perm");
        let (control, count) = *i.modifiers.first().unwrap_or(&("quad_perm", ""));
        let count: usize = count.parse().unwrap_or(0);
        let mut sources = Box::new([None; LANES]);
        for (lane, source) in sources.iter_mut().enumerate() {
            let (row, column) = (lane & !15, lane % 16);
            *source = match (control, count) {
                ("quad_perm", _) => Some(lane & !3 | quad.as_ref()?[lane % 4]),
                ("row_shl", _) => (column + count < 16).then_some(lane + count),
                ("row_shr", _) => column.checked_sub(count).map(|column| row + column),
                ("row_ror", _) => Some(row + (column + 16 - count) % 16),
                ("wave_shl", _) => (lane + 1 < LANES).then_some(lane + 1),
                ("wave_shr", _) => lane.checked_sub(1),
                ("wave_rol", _) => Some((lane + 1) % LANES),
                ("wave_ror", _) => Some((lane + LANES - 1) % LANES),
                ("row_mirror", _) => Some(lane ^ 15),
                ("row_half_mirror", _) => Some(lane ^ 7),
                ("row_bcast", 15) => row.checked_sub(1),
                ("row_bcast", 31) => (lane >= 32).then_some(31),
                _ => return None,
            };
        }
        i.take(control);
        let is_enabled = |lane: &usize| rows >> (lane / 16) & banks >> (lane / 4 % 4) & 1 == 1;
        let enabled = (0..LANES).filter(is_enabled).map(|lane| 1 << lane).sum();
        Some(Dpp { sources, enabled, reads_zero })
    }

    pub fn permute(&self, values: &Lanes<u32>, exec: u64) -> Lanes<u32> {
        gather(values, exec, |lane| self.sources[lane])
    }

    /// The lanes that write a result.
    pub fn written(&self, exec: u64) -> u64 {
        let has_source = |lane: usize| self.sources[lane].is_some_and(|from| exec >> from & 1 == 1);
        let lanes = lanes_of(exec & self.enabled);
        lanes.filter(|&lane| self.reads_zero || has_source(lane)).map(|lane| 1 << lane).sum()
    }
}
