//! Programs that must not compile, each beside a twin that must and that differs by one line.

/// Makes the two doctests. rustdoc checks the error code under `RUSTC_BOOTSTRAP=1`.
macro_rules! twins {
    ($($name:ident, $code:literal: $wrong:literal => $right:literal;)*) => {$(
        #[doc = concat!("```compile_fail,", $code, "\n", program!($wrong), "```")]
        #[doc = concat!("```\n", program!($right), "```")]
        struct $name;
    )*};
}

macro_rules! program {
    ($line:literal) => {
        concat!(
            "use hip::*;
            fn main() {}
            fn case(
                (device, stream, code, grid): (Device, &Stream, &CodeObject, Grid),
                kernel: Kernel<(f32, In<f32>, InOut<f32>)>,
                (mut x, mut y, ints): (DeviceBuffer<f32>, DeviceBuffer<f32>, DeviceBuffer<i32>),
                (mut pinned, mut managed): (PinnedBuffer<f32>, ManagedBuffer<f32>),
            ) -> Result<()> {\n",
            $line,
            "\nOk(()) }\n"
        )
    };
}

twins! {
    ViewOutlivesBuffer, "E0505":
        "let view = x.view(); drop(x); stream.download(view)?;"
        => "let view = x.view(); stream.download(view)?; drop(x);";
    BufferIsInAndInOut, "E0502":
        "unsafe { kernel.launch(stream, grid, (1.0, &y, &mut y))? };"
        => "unsafe { kernel.launch(stream, grid, (1.0, &x, &mut y))? };";
    CopyOntoItself, "E0502":
        "stream.copy(x.slice_mut(..2), x.slice(1..3))?;"
        => "let (head, tail) = x.split_at_mut(2); stream.copy(head, tail)?;";
    SharedBorrowForInOut, "E0277":
        "unsafe { kernel.launch(stream, grid, (1.0, &x, &y))? };"
        => "unsafe { kernel.launch(stream, grid, (1.0, &x, &mut y))? };";
    MutableViewIsCopied, "E0382":
        "let view = x.view_mut(); stream.fill(view, 1.0)?; stream.fill(view, 2.0)?;"
        => "let mut view = x.view_mut(); stream.fill(&mut view, 1.0)?; stream.fill(view, 2.0)?;";
    TooFewArguments, "E0277":
        "unsafe { kernel.launch(stream, grid, (1.0, &x))? };"
        => "unsafe { kernel.launch(stream, grid, (1.0, &x, y.view_mut()))? };";
    WrongScalar, "E0277":
        "unsafe { kernel.launch(stream, grid, (1f64, &x, &mut y))? };"
        => "unsafe { kernel.launch(stream, grid, (1f32, &x, &mut y))? };";
    WrongElement, "E0277":
        "unsafe { kernel.launch(stream, grid, (1.0, ints.view(), &mut y))? };"
        => "unsafe { kernel.launch(stream, grid, (1.0, ints.view().cast::<f32>()?, &mut y))? };";
    LaunchOutsideUnsafe, "E0133":
        "kernel.launch(stream, grid, (1.0, &x, &mut y))?;"
        => "unsafe { kernel.launch(stream, grid, (1.0, &x, &mut y))? };";
    LoadOutsideUnsafe, "E0133":
        "Module::load(device, code)?;" => "unsafe { Module::load(device, code)? };";
    BufferOfBool, "E0277": "stream.alloc::<bool>(1)?;" => "stream.alloc::<u8>(1)?;";
    BufferOfReferences, "E0277": "stream.alloc::<&u8>(1)?;" => "stream.alloc::<usize>(1)?;";
    BufferWithPadding, "E0277": "stream.alloc::<(u8, u32)>(1)?;" => "stream.alloc::<[u32; 2]>(1)?;";
    PinnedSliceHeldAcrossCopy, "E0502":
        "let slice = pinned.read()?; stream.copy_to_pinned(&mut pinned, &x)?; slice.len();"
        => "stream.copy_to_pinned(&mut pinned, &x)?; let slice = pinned.read()?; slice.len();";
    ManagedSliceHeldAcrossFill, "E0502":
        "let slice = managed.read()?; stream.fill(&mut managed, 1.0)?; slice.len();"
        => "stream.fill(&mut managed, 1.0)?; let slice = managed.read()?; slice.len();";
    RecorderEscapes, "E0521":
        "let mut kept = None; device.graph(|recorder| Ok(kept = Some(recorder)))?;"
        => "let mut kept = None; device.graph(|recorder| Ok(kept = Some(recorder.device())))?;";
    RecorderDownloads, "E0599":
        "device.graph(|recorder| recorder.download(&x).map(drop))?;"
        => "device.graph(|_| stream.download(&x).map(drop))?;";
    RecorderCopiesToPinned, "E0599":
        "device.graph(|recorder| recorder.copy_to_pinned(&mut pinned, &x))?;"
        => "device.graph(|_| stream.copy_to_pinned(&mut pinned, &x))?;";
    RecorderTakesPinned, "E0277":
        "device.graph(|recorder| recorder.copy(&mut pinned, &x))?;"
        => "device.graph(|recorder| recorder.copy(&mut y, &x))?;";
    SealedTraitIsImplemented, "E0277":
        "struct Mine; impl Arg<In<f32>> for Mine {}" => "struct Mine; impl Unpin for Mine {}";
}
