//! Writes kernels that mix barriers, exits, loops, calls and wavefront operations at random.
//!
//! None has a race, so every way of running one must give the same result.

use fastrand::Rng;

const PRELUDE: &str = "
__device__ unsigned rank_of() { return threadIdx.y * blockDim.x + threadIdx.x; }
__device__ void bump(unsigned& value) { value += 3; }
__device__ unsigned from_neighbour(unsigned value, unsigned* through, int rounds) {
    for (int round = 0; round < rounds; round++) {
        through[rank_of()] = value;
        __syncthreads();
        value += through[(rank_of() + 1) % (blockDim.x * blockDim.y)];
        __syncthreads();
    }
    return value;
}
template <class T> __device__ T from_lanes(T value) {
    for (int gap = 4; gap > 0; gap /= 2) value = value * 3 + __shfl_xor(value, gap);
    return value;
}
";

pub fn source(seed: u64, count: usize) -> String {
    let mut writer =
        Writer { random: Rng::with_seed(seed), variables: Vec::new(), names: 0, waits: false };
    (0..count).fold(PRELUDE.to_owned(), |source, number| source + &writer.kernel(number))
}

struct Variable {
    name: String,
    is_uniform: bool,
    is_mutable: bool,
}

struct Writer {
    random: Rng,
    variables: Vec<Variable>,
    names: usize,
    /// Whether this kernel may tell its blocks apart.
    waits: bool,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    /// Whether only some of the block's threads come here.
    is_divergent: bool,
}

impl Writer {
    fn kernel(&mut self, number: usize) -> String {
        self.waits = !number.is_multiple_of(4);
        self.variables.clear();
        self.declare("p".into(), true, false);
        self.declare("q".into(), false, true);
        self.declare("gx".into(), false, false);
        let shared = "__shared__ unsigned s[256]; s[rank_of()] = 1; __syncthreads();\n";
        format!(
            "__global__ void k{number}(unsigned* out, unsigned p, unsigned q) {{\n\
             const unsigned gx = blockIdx.x * blockDim.x + threadIdx.x;\n\
             unsigned* own = out + (blockIdx.y * blockDim.y + threadIdx.y) * gridDim.x * blockDim.x + gx;\n{}{}}}\n",
            if self.waits { shared } else { "" },
            self.block(7, Place { depth: 0, is_divergent: false }),
        )
    }

    fn declare(&mut self, name: String, is_uniform: bool, is_mutable: bool) {
        self.variables.push(Variable { name, is_uniform, is_mutable });
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.random.usize(..options.len())]
    }

    fn variable(&mut self, suits: impl Fn(&Variable) -> bool) -> String {
        let names: Vec<_> = self.variables.iter().filter(|variable| suits(variable)).collect();
        names[self.random.usize(..names.len())].name.clone()
    }

    /// An unsigned expression.
    fn value(&mut self, uniform: bool, depth: usize) -> String {
        match self.random.usize(..if depth == 0 { 3 } else { 7 }) {
            0 => self
                .pick(&[
                    "1u",
                    "5u",
                    "40u",
                    "0x7fffffe0u",
                    "0xffffffe0u",
                    "blockDim.x",
                    "blockIdx.y",
                ])
                .into(),
            1 if !uniform && self.waits => {
                self.pick(&["threadIdx.x", "threadIdx.y", "rank_of()", "blockIdx.x"]).into()
            }
            1 | 2 => {
                format!("({} + 0u)", self.variable(|variable| variable.is_uniform || !uniform))
            }
            3 => format!("({} % 7)", self.value(uniform, depth - 1)),
            _ => {
                let operator = self.pick(&["+", "+", "-", "*", "^"]);
                format!(
                    "({} {operator} {})",
                    self.value(uniform, depth - 1),
                    self.value(uniform, depth - 1)
                )
            }
        }
    }

    fn test(&mut self) -> String {
        let index = if self.waits && self.random.bool() { "threadIdx.x" } else { "gx" };
        match self.random.usize(..5) {
            0 => format!("{index} < {}", self.random.u32(..90)),
            1 => format!("{index} > 20 && {index} < p * 9"),
            2 => format!("{index} % 5 == 0 || threadIdx.y == 1"),
            3 => format!("{index} < 3 || {index} > 50"),
            _ => format!("{} < {}", self.value(false, 1), self.value(false, 1)),
        }
    }

    fn block(&mut self, length: usize, place: Place) -> String {
        let outer = self.variables.len();
        let mut code: String = (0..length).map(|_| self.statement(place) + "\n").collect();
        for variable in self.variables.drain(outer..) {
            code += &format!("*own = *own * 31 + {};\n", variable.name);
        }
        code
    }

    fn statement(&mut self, place: Place) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        let (value, target) = (self.value(false, 2), self.variable(|variable| variable.is_mutable));
        let inner = Place { depth: place.depth + 1, ..place };
        let divergent = Place { is_divergent: true, ..inner };
        let may_meet = self.waits && !place.is_divergent;
        match self.random.usize(..if place.depth < 2 { 16 } else { 11 }) {
            0 | 1 => {
                let (is_uniform, ty) = (
                    self.random.bool(),
                    self.pick(&["unsigned", "int", "size_t", "auto", "short"]),
                );
                let code = format!("{ty} {name} = {};", self.value(is_uniform, 2));
                self.declare(name, is_uniform, false);
                code
            }
            2 => {
                self.declare(name.clone(), false, true);
                format!("unsigned {name} = {value};")
            }
            3 => format!("{target} = {target} * 5 + {value}; *own += {target};"),
            4 => format!("bump({target}); *own ^= {target};"),
            5 if !place.is_divergent => format!("if ({}) return;", self.test()),
            6 if may_meet => format!(
                "unsigned {name}[2] = {{{value}, 9}}, *{name}_at = {name} + gx % 2; s[rank_of()] = {value};\n\
                 __syncthreads(); *own += *{name}_at + s[(rank_of() + 17) % (blockDim.x * blockDim.y)]; __syncthreads();"
            ),
            7 if may_meet => {
                format!("{target} += from_neighbour({value}, s, p % 3) * 3; *own += {target};")
            }
            8 if may_meet => format!("*own += __syncthreads_count({});", self.test()),
            9 if self.waits => format!("*own += from_lanes({value});"),
            10 if self.waits => format!("*own += __ballot({}) % 1000003;", self.test()),
            11 | 12 => format!(
                "if ({}) {{\n{}}} else {{\n{}}}",
                self.test(),
                self.block(2, divergent),
                self.block(1, divergent)
            ),
            13 => format!("if ({} % 2) {{\n{}}}", self.value(true, 1), self.block(2, inner)),
            14 => {
                let rounds = self.value(true, 1);
                self.declare(name.clone(), true, false);
                let body = self.block(2, inner);
                self.variables.pop();
                format!("for (unsigned {name} = 0; {name} < {rounds} % 3; {name}++) {{\n{body}}}")
            }
            _ => format!(
                "for (int {name} = gx; {name} < p * 60; {name} += gridDim.x * blockDim.x) *own = *own * 7 + {name} + {value};"
            ),
        }
    }
}
