//! The registers of one wavefront.

pub const LANES: usize = 64;

/// One value for each lane.
pub type Lanes<T> = [T; LANES];

// Scalar registers with names, numbered as in the encoding.
pub const FLAT_SCRATCH: usize = 102;
pub const VCC: usize = 106;
pub const M0: usize = 124;
pub const EXEC: usize = 126;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Running,
    /// It gave up its turn, to wait for the host or for another wave.
    Sleeping,
    AtBarrier,
    /// It waits until this many waves of the grid do.
    AtGridBarrier(usize),
    Ended,
}

pub struct Wave {
    pub state: State,
    /// The address of the next instruction.
    pub pc: u64,
    pub scc: bool,
    pub sgprs: [u32; 128],
    pub vgprs: Vec<Lanes<u32>>,
    /// What `s_set_gpr_idx_on` adds to the numbers of vector sources and destinations.
    pub source_index: usize,
    pub destination_index: usize,
    /// The place of lane 0 in the workgroup.
    pub first_thread: usize,
}

impl Wave {
    pub fn new(first_thread: usize) -> Wave {
        Wave {
            state: State::Ended,
            pc: 0,
            scc: false,
            sgprs: [0; 128],
            vgprs: Vec::new(),
            source_index: 0,
            destination_index: 0,
            first_thread,
        }
    }

    pub fn pair(&self, first: usize) -> u64 {
        join(self.sgprs[first], self.sgprs[first + 1])
    }

    pub fn set_pair(&mut self, first: usize, value: u64) {
        self.sgprs[first] = value as u32;
        self.sgprs[first + 1] = (value >> 32) as u32;
    }

    pub fn exec(&self) -> u64 {
        self.pair(EXEC)
    }

    /// One lane's value in one or two vector registers.
    pub fn lane(&self, first: usize, count: usize, lane: usize) -> u64 {
        join(self.vgprs[first][lane], if count > 1 { self.vgprs[first + 1][lane] } else { 0 })
    }

    /// Writes the lanes of `mask`.
    pub fn set_lanes(&mut self, register: usize, values: &Lanes<u32>, mask: u64) {
        let register = &mut self.vgprs[register];
        match mask {
            u64::MAX => *register = *values,
            _ => lanes_of(mask).for_each(|lane| register[lane] = values[lane]),
        }
    }
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
