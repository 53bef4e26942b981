//! The Taylor-Green vortex, an exact solution of the Navier-Stokes equations, in lattice units.

use std::f64::consts::TAU;

const VISCOSITY: f64 = 0.1;
const REYNOLDS_NUMBER: f64 = 10.0;

/// How far one collision takes a cell towards equilibrium, to give that viscosity.
pub const RELAXATION_RATE: f64 = 1.0 / (3.0 * VISCOSITY + 0.5);

/// The same flow at any resolution: twice the cells take half the speed and four times the steps.
#[derive(Clone, Copy)]
pub struct Vortex {
    /// The cells along each side.
    pub size: usize,
}

impl Vortex {
    /// The steps in which the energy falls to about a third.
    pub fn lifetime(self) -> usize {
        self.size * self.size / 16
    }

    /// Each cell's density and velocity at the start, row by row.
    pub fn initial_state(self) -> Vec<[f64; 3]> {
        let (speed, k) = (self.speed(), self.wavenumber());
        let cell = |index: usize| {
            let (x, y) = (k * (index % self.size) as f64, k * (index / self.size) as f64);
            let pressure = speed * speed / 4.0 * ((2.0 * x).cos() + (2.0 * y).cos());
            [1.0 + 3.0 * pressure, speed * x.sin() * y.cos(), -speed * x.cos() * y.sin()]
        };
        (0..self.size * self.size).map(cell).collect()
    }

    /// The mean kinetic energy after that many steps.
    pub fn energy(self, steps: usize) -> f64 {
        let decay = 4.0 * VISCOSITY * self.wavenumber().powi(2);
        self.speed().powi(2) / 4.0 * (-decay * steps as f64).exp()
    }

    fn speed(self) -> f64 {
        REYNOLDS_NUMBER * VISCOSITY / self.size as f64
    }

    fn wavenumber(self) -> f64 {
        TAU / self.size as f64
    }
}
