//! Typed memory, and the cache of blocks behind it.

mod buffer;
mod cache;
mod host_visible;
mod managed;
mod owned;
mod pinned;
mod pitch;
mod ptr;
mod region;
mod view;

pub use buffer::DeviceBuffer;
pub use cache::CacheStats;
pub(crate) use cache::{Block, Cache};
pub use managed::ManagedBuffer;
pub(crate) use owned::Owned;
pub use pinned::{PinnedBuffer, PinnedView, PinnedViewMut};
pub use pitch::Pitch;
pub use ptr::DevicePtr;
pub(crate) use region::Region;
pub use view::{View, ViewMut};
