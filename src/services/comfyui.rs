//! The comfyui client.
