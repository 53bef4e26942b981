//! Stand-ins for the headers that ordinary HIP files include.
//!
//! hiprtc searches a machine's own headers only by accident, and its built-in declarations clash
//! with them. These work with every release, and on machines that have no headers at all.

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

/// Every name, with its text. A header's first name holds it, and its others include that one.
pub(super) fn headers() -> impl Iterator<Item = (&'static str, String)> {
    HEADERS.into_iter().flat_map(|(names, text)| {
        let first = names.split_once(' ').map_or(names, |(first, _)| first);
        names.split(' ').map(move |name| {
            let text = if name == first { text } else { &format!("#include <{first}>\n") };
            // The pragma keeps a user's warning options away from this code.
            (name, format!("#pragma clang system_header\n{text}"))
        })
    })
}
