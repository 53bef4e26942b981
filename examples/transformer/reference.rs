//! The same block in `f64`, one token at a time.

use std::f64::consts::FRAC_2_PI;
use std::iter::zip;

use rocblas::f16;

use crate::model::{Shape, Weights};

pub fn block(shape: Shape, weights: &Weights<Vec<f16>>, input: &[f16]) -> Vec<f64> {
    let [mut output, attention_gain, qkv, merge, mlp_gain, expand, contract] = [
        input,
        &weights.attention_gain,
        &weights.qkv,
        &weights.merge,
        &weights.mlp_gain,
        &weights.expand,
        &weights.contract,
    ]
    .map(|values| values.iter().map(|value| value.to_f64()).collect::<Vec<_>>());

    let mut seen = Vec::new();
    for x in output.chunks_mut(shape.width()) {
        seen.push(linear(&layer_norm(x, &attention_gain), &qkv));
        add(x, 1.0, &linear(&attention(shape, &seen), &merge));
        let hidden: Vec<_> = linear(&layer_norm(x, &mlp_gain), &expand).iter().map(gelu).collect();
        add(x, 1.0, &linear(&hidden, &contract));
    }
    output
}

/// What the last token takes from all those `seen`, each a query, a key and a value.
fn attention(shape: Shape, seen: &[Vec<f64>]) -> Vec<f64> {
    let mut attended = vec![0.0; shape.width()];
    for (head, attended) in attended.chunks_mut(shape.head_width).enumerate() {
        let part = |token: usize, index: usize| {
            &seen[token][index * shape.width() + head * shape.head_width..][..shape.head_width]
        };
        let query = part(seen.len() - 1, 0);
        let score = |token| dot(query, part(token, 1)) / (shape.head_width as f64).sqrt();
        let weights: Vec<_> = (0..seen.len()).map(score).map(f64::exp).collect();
        let total: f64 = weights.iter().sum();
        for (token, weight) in weights.iter().enumerate() {
            add(attended, weight / total, part(token, 2));
        }
    }
    attended
}

fn layer_norm(x: &[f64], gain: &[f64]) -> Vec<f64> {
    let mean = x.iter().sum::<f64>() / x.len() as f64;
    let variance = x.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / x.len() as f64;
    zip(x, gain).map(|(x, gain)| (x - mean) / (variance + 1e-5).sqrt() * gain).collect()
}

fn gelu(x: &f64) -> f64 {
    0.5 * x * (1.0 + (FRAC_2_PI.sqrt() * (x + 0.044715 * x.powi(3))).tanh())
}

fn linear(x: &[f64], weights: &[f64]) -> Vec<f64> {
    weights.chunks(x.len()).map(|row| dot(x, row)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    zip(a, b).map(|(a, b)| a * b).sum()
}

fn add(sum: &mut [f64], factor: f64, term: &[f64]) {
    zip(sum, term).for_each(|(sum, term)| *sum += factor * term);
}
