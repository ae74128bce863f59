"""The batched JAX simulator and the one PPO update. Importing this package imports JAX."""

import os
from pathlib import Path

import jax

WIDE_VECTORS = {"xla_cpu_prefer_vector_width": 512}
"""Compiler options that let a CPU with AVX-512 use it."""

if not jax.config.jax_compilation_cache_dir:  # type: ignore[attr-defined]
    _cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "socialrl" / "jax"
    jax.config.update("jax_compilation_cache_dir", str(_cache))
    # Without these two, programs as small as ours are never cached.
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)
