//! A stand-in for comfyui.
