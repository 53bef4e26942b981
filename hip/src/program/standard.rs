//! Stand-ins for the headers that ordinary HIP files include.
//!
//! hiprtc searches a machine's own headers only by accident, and its built-in declarations clash
//! with them. These work with every release, and on machines that have no headers at all.

use std::collections::BTreeMap;

use super::includes::is_folder_among;

/// Where a header goes when its own name is taken.
pub(super) const FOLDER: &str = "hip-standard-headers";

/// Each header, with the names that it answers to.
const HEADERS: [(&str, &str); 12] = [
    (
        "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_fp16.h hip/hip_bfloat16.h \
         hip/hip_vector_types.h hip/hip_cooperative_groups.h hip/device_functions.h \
         hip/math_functions.h",
        include_str!("include/hip_runtime.h"),
    ),
    ("hip/hip_complex.h hip/hip_math_constants.h", include_str!("include/since_hip_6.h")),
    ("cassert assert.h", include_str!("include/cassert.h")),
    ("cfloat float.h", include_str!("include/cfloat.h")),
    ("climits limits.h", include_str!("include/climits.h")),
    ("cmath math.h", include_str!("include/cmath.h")),
    ("cstddef stddef.h stdbool.h", include_str!("include/cstddef.h")),
    ("cstdint stdint.h cinttypes inttypes.h", include_str!("include/cstdint.h")),
    ("cstdlib stdlib.h cstring string.h cstdio stdio.h", include_str!("include/cstdlib.h")),
    ("limits", include_str!("include/limits.h")),
    ("type_traits", include_str!("include/type_traits.h")),
    ("utility algorithm", include_str!("include/utility.h")),
];

/// The headers to supply beside the user's `own` files, by path.
///
/// Where a name cannot be a file because the user has such a folder, as with `utility/math.h`, the
/// header moves into [`FOLDER`], and whatever includes it is changed to match.
pub(super) fn headers_beside(own: &mut BTreeMap<String, String>) -> BTreeMap<String, String> {
    let mut supplied: BTreeMap<_, _> = headers().map(|(name, text)| (name.into(), text)).collect();
    let names = HEADERS.iter().flat_map(|(names, _)| names.split(' '));
    for name in names.filter(|name| is_folder_among(name, own)).collect::<Vec<_>>() {
        let moved = format!("{FOLDER}/{name}");
        for text in own.values_mut().chain(supplied.values_mut()) {
            let redirect = |line: &str| match line.trim_start().starts_with('#') {
                true => line.replace(&format!("<{name}>"), &format!("<{moved}>")),
                false => line.to_owned(),
            };
            *text = text.split_inclusive('\n').map(redirect).collect();
        }
        let text = supplied.remove(name);
        supplied.extend(text.map(|text| (moved, text)));
    }
    supplied
}

/// Every name, with its text. A header's first name holds it, and its others include that one.
fn headers() -> impl Iterator<Item = (&'static str, String)> {
    HEADERS.into_iter().flat_map(|(names, text)| {
        let first = names.split_once(' ').map_or(names, |(first, _)| first);
        names.split(' ').map(move |name| {
            let text = if name == first { text } else { &format!("#include <{first}>\n") };
            // The pragma keeps a user's warning options away from this code.
            (name, format!("#pragma clang system_header\n{text}"))
        })
    })
}
