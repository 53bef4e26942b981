//! Every routine, on every engine of every kind of device that is present.

mod engines;
mod gemm;
mod graphs;
mod large;
mod matrix;
mod operand;
mod rig;
mod vector;
mod views;
