//! Random programs must give what running them one operation at a time gives.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread;

use fastrand::Rng;

use super::{Rig, Saxpy, add};
use crate::{DeviceBuffer, Graph, PinnedBuffer, Queue, Result, Stream};

const LEN: usize = 8;
const BUFFERS: usize = 4;

/// What a buffer should hold. A graph keeps this as it keeps the buffer.
type Expected = Rc<RefCell<[f32; LEN]>>;
type Effect = Box<dyn Fn()>;

pub(super) struct Program<'a> {
    rig: &'a Rig,
    random: Rng,
    streams: Vec<Stream>,
    saxpy: Saxpy,
    buffers: Vec<(DeviceBuffer<f32>, Expected)>,
    pinned: (PinnedBuffer<f32>, [f32; LEN]),
    graph: Option<(Graph, Vec<Effect>)>,
}

impl<'a> Program<'a> {
    pub(super) fn run(rig: &'a Rig, seed: u64, steps: usize) -> Result<()> {
        let streams = (0..3).map(|_| rig.device.stream()).collect::<Result<Vec<_>>>()?;
        let zeros = |_| Ok((streams[0].zeros(LEN)?, Expected::default()));
        let mut program = Self {
            buffers: (0..BUFFERS).map(zeros).collect::<Result<_>>()?,
            saxpy: rig.saxpy()?,
            pinned: (rig.device.pinned(LEN)?, [0.0; LEN]),
            graph: None,
            random: Rng::with_seed(seed),
            streams,
            rig,
        };
        (0..steps).try_for_each(|_| program.step())?;
        for (buffer, expected) in &program.buffers {
            assert_eq!(program.streams[0].download(buffer)?, *expected.borrow(), "seed {seed}");
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let (which, other) = (self.random.usize(..3), self.random.usize(..3));
        let (stream, device) = (&self.streams[which], self.rig.device);
        let (buffer, expected) = &mut self.buffers[self.random.usize(..BUFFERS)];
        let (pinned, expected_pinned) = &mut self.pinned;
        match self.random.u32(..40) {
            0 => assert_eq!(stream.download(&*buffer)?, *expected.borrow()),
            1 => assert_eq!(pinned.read()?, expected_pinned),
            2 => {
                *expected_pinned = [f32::from(self.random.u8(..)); LEN];
                pinned.write()?.copy_from_slice(expected_pinned);
            }
            3 | 4 => {
                stream.copy_from_pinned(buffer, &*pinned)?;
                expected.replace(*expected_pinned);
            }
            5 | 6 => {
                stream.copy_to_pinned(pinned, &*buffer)?;
                *expected_pinned = *expected.borrow();
            }
            7..=10 => (*buffer, *expected) = (stream.zeros(LEN)?, Expected::default()),
            11 => self.streams[which] = device.stream()?,
            12 => self.saxpy = self.rig.saxpy()?,
            13 => device.set_cache_limit(self.random.usize(..4) * 256),
            14 => self.streams[other].wait(&stream.record()?)?,
            15 | 16 => {
                let mut effects = Vec::new();
                let graph = device.graph(|recorder| {
                    for _ in 0..self.random.usize(..4) {
                        effects.push(operation(
                            &mut self.random,
                            &self.saxpy,
                            &mut self.buffers,
                            recorder,
                        )?);
                    }
                    Ok(())
                })?;
                self.graph = Some((graph, effects));
            }
            17..=21 => {
                if let Some((graph, effects)) = &self.graph {
                    graph.launch(stream)?;
                    effects.iter().for_each(|effect| effect());
                }
            }
            22 | 23 => {
                let (head, tail) = buffer.split_at_mut(LEN / 2);
                stream.fill(head, 1.0)?;
                self.streams[other].fill(tail, 1.0)?;
                expected.replace([1.0; LEN]);
            }
            _ => operation(&mut self.random, &self.saxpy, &mut self.buffers, stream)?(),
        }
        Ok(())
    }
}

/// Submits something that a graph can hold, and returns what running it does.
fn operation(
    random: &mut Rng,
    saxpy: &Saxpy,
    buffers: &mut [(DeviceBuffer<f32>, Expected)],
    queue: &Queue,
) -> Result<Effect> {
    let first = random.usize(..BUFFERS);
    let pair = [first, (first + random.usize(1..BUFFERS)) % BUFFERS];
    let [(dst, to), (src, from)] = buffers.get_disjoint_mut(pair).unwrap();
    let (to, from, value) = (to.clone(), from.clone(), f32::from(random.u8(..)));
    Ok(match random.u32(..3) {
        0 => queue.fill(dst, value).map(|()| Box::new(move || to.borrow_mut().fill(value)))?,
        1 => queue.copy(dst, &*src).map(|()| Box::new(move || _ = to.replace(*from.borrow())))?,
        _ => add(saxpy, queue, dst, &*src).map(|()| {
            Box::new(move || {
                to.borrow_mut().iter_mut().zip(*from.borrow()).for_each(|(y, x)| *y += x)
            })
        })?,
    })
}

#[test]
fn random_programs_equal_serial_execution() {
    for seed in 0..200 {
        let rig = Rig::new(seed);
        Program::run(&rig, seed, 120).unwrap();
        rig.finish_without_leaks();
    }
}

#[test]
fn threads_that_share_a_cache_do_not_race() {
    let rig = Rig::new(0);
    thread::scope(|scope| {
        for seed in 0..3 {
            let rig = &rig;
            scope.spawn(move || Program::run(rig, seed, 500).unwrap());
        }
    });
    rig.finish_without_leaks();
}
