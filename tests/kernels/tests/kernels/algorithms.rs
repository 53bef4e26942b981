//! The algorithms that people write first.

use hip::Grid;
use hip::half::f16;

use crate::{assert_close, noise, whole_numbers};

#[test]
fn saxpy_touches_only_its_range() {
    for (stream, kernel) in everywhere!(saxpy) {
        for (n, threads) in [(1, 64), (1000, 256), (4099, 37), (9000, 1024), (5, 1)] {
            let x = whole_numbers(n + 50);
            let mut y = stream.upload(&vec![1.0; n + 50]).unwrap();
            let x_there = stream.upload(&x).unwrap();
            launch!(stream, kernel, Grid::linear(n, threads), (3.0, &x_there, &mut y, n as u32));
            let expected: Vec<_> =
                (0..n + 50).map(|i| if i < n { 1.0 + 3.0 * x[i] } else { 1.0 }).collect();
            assert_eq!(stream.download(&y).unwrap(), expected);
        }
    }
}

#[test]
fn a_grid_stride_loop_visits_each_element_once() {
    for (stream, kernel) in everywhere!(saxpy_strided) {
        for (n, blocks) in [(0, 3), (100, 3), (192, 3), (5000, 3), (20_000, 100)] {
            let x = whole_numbers(n + 1);
            let (x_there, mut y) = (stream.upload(&x).unwrap(), stream.zeros(n + 1).unwrap());
            launch!(
                stream,
                kernel,
                Grid::new([blocks, 1, 1], [64, 1, 1]),
                (2.0, &x_there, &mut y, n as i32)
            );
            let expected: Vec<_> = x[..n].iter().map(|x| 2.0 * x).chain([0.0]).collect();
            assert_eq!(stream.download(&y).unwrap(), expected);
        }
    }
}

#[test]
fn gelu() {
    let x: Vec<_> = noise(777).iter().map(|x| x * 5.0).collect();
    let gelu = |x: &f32| 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044715 * x.powi(3))).tanh());
    for (stream, kernel) in everywhere!(gelu) {
        let (input, mut out) = (stream.upload(&x).unwrap(), stream.zeros(x.len()).unwrap());
        launch!(stream, kernel, Grid::linear(x.len(), 128), (&input, &mut out, x.len()));
        assert_close(
            &stream.download(&out).unwrap(),
            &x.iter().map(gelu).collect::<Vec<_>>(),
            1e-6,
        );
    }
}

#[test]
fn stencil_leaves_the_boundary() {
    let n = 21;
    let field = whole_numbers(n * n * n);
    let expected: Vec<_> = (0..field.len())
        .map(|i| match [i % n, i / n % n, i / n / n].iter().all(|at| (1..n - 1).contains(at)) {
            true => [1, n, n * n]
                .iter()
                .map(|step| field[i - step] + field[i + step] - 2.0 * field[i])
                .sum(),
            false => 0.0,
        })
        .collect();
    for (stream, kernel) in everywhere!(stencil) {
        let (input, mut out) = (stream.upload(&field).unwrap(), stream.zeros(field.len()).unwrap());
        launch!(stream, kernel, Grid::covering([n; 3], [8, 4, 2]), (&input, &mut out, n as i32));
        assert_eq!(stream.download(&out).unwrap(), expected);
    }
}

#[test]
fn reduction() {
    let values = whole_numbers(3000);
    let expected: Vec<f32> = values.chunks(256).map(|block| block.iter().sum()).collect();
    for (stream, kernel) in everywhere!(reduce) {
        let (input, mut sums) = (stream.upload(&values).unwrap(), stream.zeros(12).unwrap());
        launch!(stream, kernel, Grid::linear(3000, 256), (&input, &mut sums, 3000));
        assert_eq!(stream.download(&sums).unwrap(), expected);
    }
}

#[test]
fn tiled_matmul() {
    let n = 48;
    let values = whole_numbers(2 * n * n);
    let (a, b) = values.split_at(n * n);
    let expected: Vec<f32> =
        (0..n * n).map(|i| (0..n).map(|k| a[i / n * n + k] * b[k * n + i % n]).sum()).collect();
    for (stream, kernel) in everywhere!(matmul) {
        let (a, b) = (stream.upload(a).unwrap(), stream.upload(b).unwrap());
        let mut c = stream.zeros(n * n).unwrap();
        launch!(stream, kernel, Grid::covering([n, n, 1], [16, 16, 1]), (&a, &b, &mut c, n as i32));
        assert_eq!(stream.download(&c).unwrap(), expected);
    }
}

#[test]
fn scan() {
    let values: Vec<_> = whole_numbers(3 * 256).iter().map(|&x| x as i32).collect();
    let expected: Vec<i32> =
        (0..values.len()).map(|i| values[i / 256 * 256..i].iter().sum()).collect();
    for (stream, kernel) in everywhere!(scan) {
        let (input, mut out) =
            (stream.upload(&values).unwrap(), stream.zeros(values.len()).unwrap());
        launch!(stream, kernel, Grid::linear(3 * 128, 128).shared_bytes(1024), (&input, &mut out));
        assert_eq!(stream.download(&out).unwrap(), expected);
    }
}

#[test]
fn histogram() {
    let bytes: Vec<_> = noise(10_001).iter().map(|x| (x * x * 256.0) as u8).collect();
    let mut expected = [0; 256];
    bytes.iter().for_each(|&byte| expected[usize::from(byte)] += 1);
    for (stream, kernel) in everywhere!(histogram) {
        let (input, mut counts) = (stream.upload(&bytes).unwrap(), stream.zeros(256).unwrap());
        launch!(
            stream,
            kernel,
            Grid::new([7, 1, 1], [96, 1, 1]),
            (&input, bytes.len(), &mut counts)
        );
        assert_eq!(stream.download(&counts).unwrap(), expected);
    }
}

#[test]
fn transpose() {
    let (width, height) = (70, 45);
    let matrix = noise(width * height);
    let expected: Vec<_> =
        (0..matrix.len()).map(|i| matrix[i % height * width + i / height]).collect();
    for (stream, kernel) in everywhere!(transpose) {
        let (input, mut out) =
            (stream.upload(&matrix).unwrap(), stream.zeros(matrix.len()).unwrap());
        launch!(
            stream,
            kernel,
            Grid::new([3, 2, 1], [32, 8, 1]),
            (&input, &mut out, width as i32, height as i32)
        );
        assert_eq!(stream.download(&out).unwrap(), expected);
    }
}

#[test]
fn bitonic_sort() {
    let keys: Vec<_> = noise(4 * 128).iter().map(|x| x.to_bits()).collect();
    let mut expected = keys.clone();
    expected.chunks_mut(128).for_each(<[_]>::sort);
    for (stream, kernel) in everywhere!(bitonic_sort) {
        let mut keys = stream.upload(&keys).unwrap();
        launch!(stream, kernel, Grid::linear(512, 128).shared_bytes(512), (&mut keys,));
        assert_eq!(stream.download(&keys).unwrap(), expected);
    }
}

#[test]
fn n_body() {
    let values = noise(4 * 128);
    let bodies = values.as_chunks::<4>().0;
    let pull = |own: &[f32; 4], axis: usize| -> f32 {
        let square =
            |other: &[f32; 4]| (0..3).map(|axis| (other[axis] - own[axis]).powi(2)).sum::<f32>();
        bodies
            .iter()
            .map(|other| (other[axis] - own[axis]) * other[3] * (square(other) + 0.25).powf(-1.5))
            .sum()
    };
    let expected: Vec<_> =
        bodies.iter().flat_map(|own| [0, 1, 2].map(|axis| pull(own, axis))).collect();
    for (stream, kernel) in everywhere!(gravity) {
        let (input, mut pulls) = (stream.upload(bodies).unwrap(), stream.zeros(128).unwrap());
        launch!(stream, kernel, Grid::linear(128, 64), (&input, &mut pulls, 128));
        assert_close(stream.download(&pulls).unwrap().as_flattened(), &expected, 1e-4);
    }
}

#[test]
fn softmax() {
    let width = 301;
    let rows: Vec<_> = noise(5 * width).iter().map(|x| 100.0 + 10.0 * x).collect();
    let softmax = |row: &[f32]| {
        let total: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
        row.iter().map(|&x| (f64::from(x).exp() / total) as f32).collect::<Vec<_>>()
    };
    let expected: Vec<_> = rows.chunks(width).flat_map(softmax).collect();
    for (stream, kernel) in everywhere!(softmax) {
        let mut rows = stream.upload(&rows).unwrap();
        launch!(stream, kernel, Grid::new([5, 1, 1], [128, 1, 1]), (&mut rows, width as i32));
        assert_close(&stream.download(&rows).unwrap(), &expected, 1e-7);
    }
}

#[test]
fn layer_norm_in_half() {
    let rows: Vec<_> = noise(3 * 192).into_iter().map(f16::from_f32).collect();
    let normalise = |row: &[f16]| {
        let mean = row.iter().map(|x| x.to_f32()).sum::<f32>() / 192.0;
        let variance = row.iter().map(|x| (x.to_f32() - mean).powi(2)).sum::<f32>() / 192.0;
        row.iter().map(|x| 1.5 * (x.to_f32() - mean) / (variance + 1e-5).sqrt()).collect::<Vec<_>>()
    };
    let expected: Vec<_> = rows.chunks(192).flat_map(normalise).collect();
    for (stream, kernel) in everywhere!(layer_norm) {
        let (input, mut out) = (stream.upload(&rows).unwrap(), stream.zeros(rows.len()).unwrap());
        launch!(
            stream,
            kernel,
            Grid::linear(rows.len(), 192),
            (&input, &mut out, f16::from_f32(1.5))
        );
        let found: Vec<_> = stream.download(&out).unwrap().into_iter().map(f16::to_f32).collect();
        assert_close(&found, &expected, 2e-3);
    }
}

#[test]
fn compaction_by_ballot() {
    let values: Vec<_> = noise(1001).iter().map(|x| (x * 1000.0) as i32).collect();
    let mut expected: Vec<_> = values.iter().copied().filter(|&x| x > 0).collect();
    expected.sort_unstable();
    for (stream, kernel) in everywhere!(compact) {
        let input = stream.upload(&values).unwrap();
        let (mut out, mut count) = (stream.zeros(1001).unwrap(), stream.zeros(1).unwrap());
        launch!(stream, kernel, Grid::linear(1001, 192), (&input, 1001, &mut out, &mut count));
        let mut kept = stream.download(&out).unwrap();
        kept.truncate(stream.download(&count).unwrap()[0] as usize);
        kept.sort_unstable();
        assert_eq!(kept, expected);
    }
}

#[test]
fn sparse_product() {
    let rows = 150;
    let starts: Vec<_> = (0..=rows).map(|row| (0..row).map(|above| above % 7).sum()).collect();
    let entries = 0..starts[rows as usize];
    let columns: Vec<i32> = entries.clone().map(|k| k * 31 % rows).collect();
    let values: Vec<_> = entries.map(|k| f64::from(k % 5)).collect();
    let x: Vec<_> = (0..rows).map(f64::from).collect();
    let row = |ends: &[i32]| {
        (ends[0] as usize..ends[1] as usize).map(|k| values[k] * x[columns[k] as usize]).sum()
    };
    let expected: Vec<f64> = starts.windows(2).map(row).collect();
    for (stream, kernel) in everywhere!(sparse_product) {
        let [starts, columns] = [&starts, &columns].map(|list| stream.upload(list).unwrap());
        let [values, x] = [&values, &x].map(|list| stream.upload(list).unwrap());
        let mut y = stream.zeros(150).unwrap();
        launch!(
            stream,
            kernel,
            Grid::linear(150, 64),
            (&starts, &columns, &values, &x, &mut y, rows)
        );
        assert_eq!(stream.download(&y).unwrap(), expected);
    }
}

#[test]
fn a_graph_replays_a_kernel() {
    for (stream, kernel) in everywhere!(saxpy) {
        let (x, mut y) = (stream.upload(&[1.0; 300]).unwrap(), stream.zeros(300).unwrap());
        let record = |recorder: &hip::Recorder| {
            launch!(recorder, kernel, Grid::linear(300, 64), (2.0, &x, &mut y, 300));
            Ok(())
        };
        let graph = stream.device().graph(record).unwrap();
        (0..3).for_each(|_| graph.launch(&stream).unwrap());
        assert_eq!(stream.download(&y).unwrap(), [6.0; 300]);
    }
}

#[test]
fn dot_product_by_shuffles() {
    let (x, y) = (whole_numbers(5000), whole_numbers(5001));
    let expected: f32 = x.iter().zip(&y).map(|(x, y)| x * y).sum();
    for (stream, kernel) in everywhere!(dot) {
        let (x, y) = (stream.upload(&x).unwrap(), stream.upload(&y).unwrap());
        let mut total = stream.zeros(1).unwrap();
        launch!(stream, kernel, Grid::new([5, 1, 1], [192, 1, 1]), (&x, &y, 5000, &mut total));
        assert_eq!(stream.download(&total).unwrap(), [expected]);
    }
}
