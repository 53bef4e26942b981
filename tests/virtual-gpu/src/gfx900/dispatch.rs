//! Running a grid: setting up its waves, and taking turns among them.
//!
//! Workgroups run one after another. One that cannot finish in its turn stays resident while the
//! next ones start, so that kernels which wait for each other, or for the host, make progress.

use std::time::Duration;

use super::wave::{EXEC, LANES, State, Wave, join};
use super::{Code, Memory};
use crate::address_space::{self, Kind, Region};
use crate::config::OPTIONS;
use crate::fault::{self, Fault};
use crate::hsa::Agent;

/// Instructions in a wave's turn.
const TURN: usize = 1 << 16;
/// A compute unit holds 40 waves, so it holds at most as many workgroups.
const RESIDENT_PER_UNIT: usize = 40;
/// The bit in the last word of a buffer descriptor that marks it as the one for private memory.
pub const ADD_THREAD_ID: u32 = 1 << 23;

/// A kernel dispatch packet, and where it came from.
pub struct Dispatch {
    group_size: [u32; 3],
    /// In threads.
    grid_size: [u32; 3],
    private_bytes: u32,
    shared_bytes: u32,
    descriptor: u64,
    arguments: u64,
    packet: u64,
    queue: u64,
    id: u64,
}

impl Dispatch {
    pub fn new(words: [u64; 8], packet: u64, queue: u64, id: u64) -> Dispatch {
        let (shorts, ints): ([u16; 32], [u32; 16]) = (bytemuck::cast(words), bytemuck::cast(words));
        Dispatch {
            group_size: [shorts[2], shorts[3], shorts[4]].map(u32::from),
            grid_size: [ints[3], ints[4], ints[5]],
            private_bytes: ints[6],
            shared_bytes: ints[7],
            descriptor: words[4],
            arguments: words[5],
            packet,
            queue,
            id,
        }
    }

    fn groups(&self) -> impl Iterator<Item = [u32; 3]> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.grid_size[axis].div_ceil(self.group_size[axis]));
        (0..z).flat_map(move |k| (0..y).flat_map(move |j| (0..x).map(move |i| [i, j, k])))
    }
}

/// How every wave of a dispatch starts, from the kernel descriptor in LLVM's AMDGPU guide.
struct Start {
    entry: u64,
    vgprs: usize,
    user_sgprs: Vec<u32>,
    resources: u32,
}

impl Start {
    fn new(code: &Code, dispatch: &Dispatch) -> Result<Start, Fault> {
        let descriptor: [u32; 16] = bytemuck::cast(code.read::<64>(dispatch.descriptor)?);
        let split = |value: u64| [value as u32, (value >> 32) as u32];
        let offered: [&[u32]; 7] = [
            &[0, 0, u32::MAX, ADD_THREAD_ID],
            &split(dispatch.packet),
            &split(dispatch.queue),
            &split(dispatch.arguments),
            &split(dispatch.id),
            &[0, 0], // flat scratch
            &[dispatch.private_bytes],
        ];
        let wanted = (0..7).filter(|bit| descriptor[14] >> bit & 1 == 1);
        let mut user_sgprs: Vec<u32> = wanted.flat_map(|bit| offered[bit]).copied().collect();
        user_sgprs.resize(descriptor[13] as usize >> 1 & 31, 0);
        Ok(Start {
            entry: dispatch.descriptor.wrapping_add(join(descriptor[4], descriptor[5])),
            vgprs: (descriptor[12] as usize % 64 + 1) * 4,
            user_sgprs,
            resources: descriptor[13],
        })
    }
}

struct Workgroup {
    waves: Vec<Wave>,
    memory: Memory,
}

impl Workgroup {
    fn begin(&mut self, dispatch: &Dispatch, start: &Start, id: [u32; 3]) {
        // The last workgroup along an axis may be a partial one.
        let size = [0, 1, 2].map(|axis| {
            let full = dispatch.group_size[axis];
            full.min(dispatch.grid_size[axis] - id[axis] * full)
        });
        let threads = size.iter().product::<u32>() as usize;
        self.memory.reset(dispatch.shared_bytes as usize, dispatch.private_bytes as usize, threads);
        while self.waves.len() * LANES < threads {
            self.waves.push(Wave::new(self.waves.len() * LANES));
        }

        let mut position = [0; 3];
        for wave in &mut self.waves[..threads.div_ceil(LANES)] {
            (wave.state, wave.pc) = (State::Running, start.entry);
            let group_ids = (0..3).filter(|axis| start.resources >> (7 + axis) & 1 == 1);
            // The two zeros serve for the workgroup's information and the scratch offset.
            let system_sgprs = group_ids.map(|axis| id[axis]).chain([0, 0]);
            let sgprs = start.user_sgprs.iter().copied().chain(system_sgprs);
            wave.sgprs.iter_mut().zip(sgprs).for_each(|(register, value)| *register = value);

            let lanes = LANES.min(threads - wave.first_thread);
            wave.set_pair(EXEC, u64::MAX >> (LANES - lanes));
            wave.vgprs.resize(start.vgprs.max(wave.vgprs.len()), [0; LANES]);
            for lane in 0..lanes {
                (0..3).for_each(|axis| wave.vgprs[axis][lane] = position[axis]);
                position = match position {
                    [x, y, z] if x + 1 < size[0] => [x + 1, y, z],
                    [_, y, z] if y + 1 < size[1] => [0, y + 1, z],
                    [_, _, z] => [0, 0, z + 1],
                };
            }
        }
    }

    /// Gives each wave a turn, and another after each barrier that they all reach.
    fn advance(&mut self, code: &Code) -> Result<(), (Fault, u64)> {
        loop {
            for wave in &mut self.waves {
                if wave.state == State::Sleeping {
                    wave.state = State::Running;
                }
                for _ in 0..TURN {
                    if wave.state != State::Running {
                        break;
                    }
                    let pc = wave.pc;
                    let instruction = code.instruction(pc).map_err(|fault| (fault, pc))?;
                    wave.pc += instruction.size;
                    (instruction.step)(wave, &mut self.memory).map_err(|fault| (fault, pc))?;
                }
            }
            let arrived = |wave: &Wave| matches!(wave.state, State::AtBarrier | State::Ended);
            if self.has_ended() || !self.waves.iter().all(arrived) {
                return Ok(());
            }
            let waiting = self.waves.iter_mut().filter(|wave| wave.state == State::AtBarrier);
            waiting.for_each(|wave| wave.state = State::Running);
        }
    }

    fn has_ended(&self) -> bool {
        self.waves.iter().all(|wave| wave.state == State::Ended)
    }
}

/// What runs one queue's kernels. It keeps its workgroups, so a small dispatch allocates little.
pub struct Processor {
    agent: Agent,
    idle: Vec<Workgroup>,
}

impl Processor {
    pub fn new(agent: Agent) -> Processor {
        assert!(super::lanes::is_supported(), "the virtual GPU needs AVX2, FMA and F16C");
        Processor { agent, idle: Vec::new() }
    }

    pub fn run(&mut self, dispatch: &Dispatch) {
        let Some(Region { kind: Kind::Code(code), .. }) = address_space::find(dispatch.descriptor)
        else {
            let fault = Fault::StrayAccess(dispatch.descriptor);
            fault::raise(self.agent, &fault, "the launch of a kernel that is not loaded");
        };
        let name = || code.names.get(&dispatch.descriptor).map_or("?", |name| name.as_str());
        if OPTIONS.trace {
            let Dispatch { grid_size, group_size, .. } = dispatch;
            eprintln!("virtual GPU: {} on {grid_size:?} in groups of {group_size:?}", name());
        }
        if let Err((fault, pc)) = self.run_grid(&code, dispatch) {
            let text = code.instruction(pc).map(|found| format!(" (`{}`)", found.text));
            let (offset, text) = (pc.wrapping_sub(code.start()), text.unwrap_or_default());
            fault::raise(self.agent, &fault, &format!("{} at {offset:#x}{text}", name()));
        }
    }

    fn run_grid(&mut self, code: &Code, dispatch: &Dispatch) -> Result<(), (Fault, u64)> {
        let start = Start::new(code, dispatch).map_err(|fault| (fault, dispatch.descriptor))?;
        let units = self.agent.gpu().expect("queues belong to GPUs").compute_units as usize;
        let mut waiting = dispatch.groups();
        let mut resident = Vec::new();
        loop {
            while resident.len() < units * RESIDENT_PER_UNIT
                && let Some(id) = waiting.next()
            {
                let new = || Workgroup { waves: Vec::new(), memory: Memory::new(self.agent) };
                let mut group = self.idle.pop().unwrap_or_else(new);
                group.begin(dispatch, &start, id);
                group.advance(code)?;
                if group.has_ended() { self.idle.push(group) } else { resident.push(group) }
            }
            if resident.is_empty() {
                return Ok(());
            }
            synchronize(&mut resident).map_err(|fault| (fault, start.entry))?;
            resident.iter_mut().try_for_each(|group| group.advance(code))?;
            self.idle.extend(resident.extract_if(.., |group| group.has_ended()));
        }
    }
}

/// Opens the grid's barrier if enough waves have reached it, and rests if none has work to do.
fn synchronize(resident: &mut [Workgroup]) -> Result<(), Fault> {
    let waves = resident.iter_mut().flat_map(|group| &mut group.waves);
    let (at_barrier, others): (Vec<_>, Vec<_>) =
        waves.partition(|wave| matches!(wave.state, State::AtGridBarrier(_)));
    let any_is = |state| others.iter().any(|wave| wave.state == state);
    if at_barrier.iter().any(|wave| wave.state == State::AtGridBarrier(at_barrier.len())) {
        at_barrier.into_iter().for_each(|wave| wave.state = State::Running);
    } else if !any_is(State::Running) {
        if !any_is(State::Sleeping) {
            return Err(Fault::Other("every wave waits at a barrier that cannot open".into()));
        }
        std::thread::sleep(Duration::from_micros(20));
    }
    Ok(())
}
