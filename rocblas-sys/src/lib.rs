//! Raw bindings to AMD's rocBLAS, loaded at run time.
