//! The functions that HIP binds when it loads, and that have nothing to do here.

use super::{ERROR, SUCCESS, Status};

macro_rules! stubs {
    ($status:ident: $($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> Status {
            $status
        }
    )*};
}

stubs!(SUCCESS:
    hsa_amd_agent_set_async_scratch_limit
    hsa_amd_coherency_set_type
    hsa_amd_enable_logging
    hsa_amd_profiling_async_copy_enable
    hsa_amd_profiling_set_profiler_enabled
    hsa_amd_queue_cu_set_mask
    hsa_amd_queue_set_priority
    hsa_amd_vmem_set_access
    hsa_executable_freeze
    hsa_memory_deregister
    hsa_memory_register
    hsa_shut_down
);

// Images, sharing between processes, shared virtual memory and file I/O are not modelled.
stubs!(ERROR:
    hsa_agent_extension_supported
    hsa_amd_ais_file_read
    hsa_amd_ais_file_write
    hsa_amd_image_create
    hsa_amd_interop_map_buffer
    hsa_amd_interop_unmap_buffer
    hsa_amd_ipc_memory_attach
    hsa_amd_ipc_memory_create
    hsa_amd_ipc_memory_detach
    hsa_amd_portable_export_dmabuf
    hsa_amd_svm_attributes_get
    hsa_amd_svm_attributes_set
    hsa_amd_svm_prefetch_async
    hsa_amd_vmem_export_shareable_handle
    hsa_amd_vmem_get_access
    hsa_amd_vmem_import_shareable_handle
    hsa_amd_vmem_retain_alloc_handle
    hsa_executable_agent_global_variable_define
    hsa_ext_image_create
    hsa_ext_image_create_with_layout
    hsa_ext_image_data_get_info
    hsa_ext_image_destroy
    hsa_ext_image_export
    hsa_ext_image_import
    hsa_ext_sampler_create
    hsa_ext_sampler_create_v2
    hsa_ext_sampler_destroy
    hsa_system_extension_supported
);
