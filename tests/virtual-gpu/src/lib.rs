//! A stand-in for AMD's HSA runtime that interprets gfx900 code.
